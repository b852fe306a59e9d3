// Behind the menu, bots race the chosen car round the chosen track.
import { LocalRace } from 'pitwall';
import type { Input } from 'pitwall';

import { Stage } from '../common/scene/stage.js';
import { fetchCourse } from './lobby.js';
import type { Track } from './lobby.js';
import { FrameClock } from './race/frame_clock.js';
import { eachFrame, element, prefersStill } from './widgets.js';

export async function showBackdrop(track: Track, cars: Uint8Array[], signal: AbortSignal): Promise<void> {
  const race = await LocalRace.create({
    ...await fetchCourse(track), cars, drivers: cars.map(() => 'bot'), laps: track.closed ? 3 : 1,
    // The chosen car is last, so that the others are in the picture.
    grid: [...cars.keys()].reverse(),
  });
  const stage = signal.aborted ? undefined : Stage.open(element('picture'), race, { orbit: false });
  if (!stage) return;
  signal.addEventListener('abort', () => { stage.dispose(); });
  while (race.state().clockFrames < 0) race.step();
  const start = race.save();
  const clock = new FrameClock();
  let inputs: Input[] = [];
  let [from, to] = [race.frame(), race.frame()];
  const draw = (moving: boolean) => {
    stage.draw({ from, to, share: clock.share, follow: 0, history: { inputs, events: [] }, moving });
  };
  if (prefersStill()) {
    draw(false);
    addEventListener('resize', () => { draw(false); }, { signal });
    return;
  }
  eachFrame(signal, (nowMs) => {
    for (let due = clock.framesDue(nowMs); due > 0; --due) {
      if (race.over() || race.cars()[0]?.status !== 'running') {
        race.restore(start);
        inputs = [];
      }
      from = race.frame();
      race.step();
      inputs.push(...race.inputs());
      to = race.frame();
    }
    draw(true);
  });
}
