import type { Car, Vector } from 'pitwall';

import { freshCanvas } from './dom.js';
import { seatColour } from './palette.js';
import type { Race } from './race.js';

const margin = 14;

/** The track from above, with a dot for each car. */
export class TrackMap {
  private readonly outline = new Path2D();
  private readonly middle: [number, number];
  private readonly size: [number, number];
  /** Whether it lies on its side, to fill a panel that is wider than it is high. */
  private readonly turned: boolean = false;

  constructor(private canvas: HTMLCanvasElement, race: Race) {
    const ways = [race.route, ...race.branches];
    const span = (axis: 0 | 1) => {
      const values = ways.flat().map(({ centre }) => this.flat(centre)[axis]);
      const least = values.reduce((a, b) => Math.min(a, b), Infinity);
      return [least, values.reduce((a, b) => Math.max(a, b), -Infinity)] as const;
    };
    this.turned = span(1)[1] - span(1)[0] > span(0)[1] - span(0)[0];
    const [[left, right], [top, bottom]] = [span(0), span(1)];
    this.middle = [(left + right) / 2, (top + bottom) / 2];
    this.size = [right - left, bottom - top];
    for (const way of ways) {
      way.forEach(({ centre }, index) => {
        this.outline[way[index - 1]?.gap === false ? 'lineTo' : 'moveTo'](...this.flat(centre));
      });
    }
  }

  /** The dot of the seat `own` lies over the others. */
  show(cars: Car[], own?: number | null): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0) return;
    const scale = Math.min((width - 2 * margin) / this.size[0], (height - 2 * margin) / this.size[1]);
    const context = freshCanvas(this.canvas);
    context.translate(width / 2, height / 2);
    context.scale(scale, scale);
    context.translate(-this.middle[0], -this.middle[1]);
    Object.assign(context, { strokeStyle: '#6b7689', lineWidth: 4 / scale, lineCap: 'round', lineJoin: 'round' });
    context.stroke(this.outline);
    Object.assign(context, { strokeStyle: '#10141c', lineWidth: 1.5 / scale });
    const depth = (car: Car) => (cars.indexOf(car) === own ? -1 : car.rank);
    for (const car of cars.filter(({ onCourse }) => onCourse).sort((a, b) => depth(b) - depth(a))) {
      context.beginPath();
      context.arc(...this.flat(car.position), 4.5 / scale, 0, 2 * Math.PI);
      context.fillStyle = seatColour(cars.indexOf(car));
      context.fill();
      context.stroke();
    }
  }

  private flat([x, , z]: Vector): [number, number] {
    return this.turned ? [-z, x] : [x, z];
  }
}
