// What Agones's controllers do to the Fleet and the autoscaler in deploy/kubernetes/agones: the
// rolling update, the overflow label and the counter policy. Every pod is on one node.
import { GameServer } from './agones_stand_in.mjs';
import { readTree } from './harness.mjs';

const manifests = ['fleet', 'autoscaler'].map((name) => readTree(`deploy/kubernetes/agones/${name}.yaml`)).join('');
const setting = (name) => Number(manifests.match(new RegExp(`\\b${name}: (\\d+)`))[1]);
const [capacity, bufferSize, minCapacity] = ['capacity', 'bufferSize', 'minCapacity'].map(setting);
const overflowLabel = manifests.match(/allocationOverflow:\s+labels:\s+([\w-]+):/)[1];
const emptiestFirst = /scheduling: Distributed\s+priorities:\s+.*order: Descending/.test(manifests);

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const inDeletionOrder = (pods) => (emptiestFirst ? [...pods].sort((a, b) => b.freeSlots - a.freeSlots) : pods);

/** The pods of one image. */
class GameServerSet {
  replicas = 0;

  constructor(image, allPods) {
    this.image = image;
    this.allPods = allPods;
  }

  get pods() {
    return this.allPods.filter((pod) => pod.image === this.image && pod.state !== 'Shutdown');
  }

  count(state) {
    return this.pods.filter((pod) => pod.state === state).length;
  }
}

export class Fleet {
  /** All that were ever made. */
  pods = [];
  replicas = 0;
  #sets = [];
  #launch;

  /** `launch` starts a server in a pod. `onDelete`, if it sets one on the pod, stops that. */
  constructor(owner, image, launch) {
    this.image = image;
    this.#launch = launch;
    let round = 0;
    const controllers = setInterval(() => {
      if (round++ % 10 === 0) this.#autoscale();
      this.#rollOut();
      for (const set of this.#sets) this.#reconcile(set);
    }, 50);
    this.stop = () => clearInterval(controllers);
    owner.after(this.stop);
  }

  get live() {
    return this.pods.filter((pod) => pod.state !== 'Shutdown');
  }

  /** It counts every pod's free slots, whatever its state and labels. */
  #autoscale() {
    let total = sum(this.live, (pod) => pod.counters.matches.capacity);
    let free = sum(this.live, (pod) => pod.freeSlots);
    this.replicas = this.live.length;
    if (total < minCapacity) {
      this.replicas += Math.ceil((minCapacity - total) / capacity);
    } else if (free < bufferSize) {
      this.replicas += Math.ceil((bufferSize - free) / capacity);
    } else {
      for (const pod of inDeletionOrder(this.live)) {
        if (free === bufferSize || total === minCapacity) break;
        free -= pod.freeSlots;
        total -= pod.counters.matches.capacity;
        if (free < bufferSize || total < minCapacity) break;
        this.replicas--;
      }
    }
  }

  /** A set that still has pods is used again when its image comes back. */
  #rollOut() {
    this.#sets = this.#sets.filter((set) => set.pods.length > 0 || set.image === this.image);
    let active = this.#sets.find((set) => set.image === this.image);
    if (!active) this.#sets.push((active = new GameServerSet(this.image, this.pods)));
    const rest = this.#sets.filter((set) => set !== active);
    const room = Math.max(0, this.replicas - sum(rest, (set) => set.count('Allocated')));
    if (rest.every((set) => set.replicas === 0)) {
      active.replicas = room;
      return;
    }
    this.#scaleDown(rest, active);
    if (active.replicas !== active.pods.length) return;
    const surge = Math.ceil(this.replicas / 4);
    const most = this.replicas + surge - sum(rest, (set) => set.pods.length);
    active.replicas = Math.max(0, Math.min(active.replicas + surge, most, room));
  }

  /** It keeps most of the Ready servers, and so keeps nothing where all are Allocated. */
  #scaleDown(rest, active) {
    const ready = sum(this.#sets, (set) => set.count('Ready'));
    let spare = Math.max(1, Math.floor(ready / 4));
    if (spare <= active.replicas - active.count('Ready') - active.count('Allocated')) return;
    for (const set of rest.filter((each) => each.replicas > 0)) {
      if (spare === 0 || set.replicas !== set.pods.length) return;
      const fewer = Math.min(set.replicas, spare);
      set.replicas = set.count('Allocated') === set.pods.length ? 0 : set.replicas - fewer;
      spare -= fewer;
    }
  }

  /** Nothing ever takes the overflow label off. */
  #reconcile(set) {
    while (set.pods.length < set.replicas) {
      const pod = Object.assign(new GameServer(), { image: set.image });
      this.pods.push(pod);
      this.#launch(pod);
    }
    const deletable = inDeletionOrder(set.pods.filter((pod) => pod.state !== 'Allocated'));
    for (const pod of deletable.slice(0, set.pods.length - set.replicas)) {
      pod.state = 'Shutdown';
      pod.onDelete?.();
    }
    const unlabelled = inDeletionOrder(set.pods.filter((pod) => !pod.labels[overflowLabel]));
    const labelled = set.pods.length - unlabelled.length;
    const overflow = Math.max(0, set.count('Allocated') - set.replicas - labelled);
    for (const pod of unlabelled.slice(0, overflow)) pod.labels[overflowLabel] = 'true';
  }
}
