import { make, setText } from '../../common/dom.js';
import { valueText } from '../figures.js';
import { element, markChosen, option } from '../widgets.js';
import type { Design } from './design.js';
import type { Picker, Shelf, Slider } from './dials.js';

type Change = (edit: (design: Design) => void) => void;
interface Control { node: HTMLElement; show: (design: Design) => void }

function pickerControl({ label, options, get, set }: Picker, change: Change): Control {
  const chips = make('div', 'chips', ...options.map(([name, note]) =>
    option(label, name, '', [name, make('small', '', note ?? '')], () => {
      change((design) => { set(design, name); });
    })));
  return {
    node: make('fieldset', 'dial', make('legend', '', label), chips),
    show: (design) => { markChosen(chips, get(design)); },
  };
}

function sliderControl(slider: Slider, change: Change): Control {
  const { label, range: [min, max, step], get, set } = slider;
  const input = Object.assign(make('input', ''), { type: 'range', name: label, min, max, step });
  const reading = make('output', '');
  input.oninput = () => { change((design) => { set(design, input.valueAsNumber); }); };
  return {
    node: make('label', 'dial', make('span', '', label), reading, input),
    show: (design) => {
      input.value = String(get(design));
      setText(reading, valueText(get(design), slider));
    },
  };
}

/** The garage's tabs of parts. */
export class Shelves {
  private readonly controls: (Control & Pick<Picker, 'shown'>)[] = [];

  constructor(shelves: Shelf[], change: Change) {
    const add = (dial: Picker | Slider) => {
      const control = 'options' in dial ? pickerControl(dial, change) : sliderControl(dial, change);
      this.controls.push({ ...control, shown: dial.shown });
      return control.node;
    };
    const panels = shelves.map(({ about, dials }) =>
      make('div', 'shelf', make('p', 'faint', about), ...dials.map(add)));
    const open = (index: number) => { panels.forEach((panel, each) => { panel.hidden = each !== index; }); };
    element('tabs').replaceChildren(...shelves.map(({ title }, index) =>
      option('tab', title, '', [title], () => { open(index); })));
    element('shelves').replaceChildren(...panels);
    markChosen(element('tabs'), shelves[0]?.title ?? '');
    open(0);
  }

  show(design: Design | undefined): void {
    element('tabs').hidden = element('shelves').hidden = !design;
    element('hand-written').hidden = design !== undefined;
    if (!design) return;
    for (const { node, show, shown } of this.controls) {
      node.hidden = shown?.(design) === false;
      if (!node.hidden) show(design);
    }
  }
}
