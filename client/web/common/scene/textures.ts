// Every texture is drawn here, so a page needs no image files.
import { CanvasTexture, RepeatWrapping, SRGBColorSpace } from 'three';

import { context2d } from '../dom.js';

/** Numbers from 0 to 1, the same on every visit. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function paint(
  width: number, height: number, draw: (context: CanvasRenderingContext2D) => void,
): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  draw(context2d(canvas));
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

/** For a material that lies just under others, so that from afar it does not show through them. */
export function beneath(layers: number) {
  return { polygonOffset: true, polygonOffsetFactor: layers / 2, polygonOffsetUnits: 2 * layers };
}

/** Nearly white, to be tinted by a material's colour. Half of it is darker by `stripe`, as a mown lawn is. */
export function grain(depth: number, stripe = 0): CanvasTexture {
  const size = 256;
  const random = seededRandom(1);
  return paint(size, size, (context) => {
    const image = context.createImageData(size, size);
    for (let at = 0; at < image.data.length; at += 4) {
      const shade = 1 - depth * random() * random() - (at < image.data.length / 2 ? stripe : 0);
      image.data.fill(255 * shade, at, at + 3)[at + 3] = 255;
    }
    context.putImageData(image, 0, 0);
  });
}

export function checkers(columns: number, rows: number): CanvasTexture {
  const cell = 16;
  return paint(columns * cell, rows * cell, (context) => {
    for (let x = 0; x < columns; ++x) {
      for (let y = 0; y < rows; ++y) {
        context.fillStyle = (x + y) % 2 ? '#15171c' : '#f5f6f8';
        context.fillRect(x * cell, y * cell, cell, cell);
      }
    }
  });
}

export function stripes(first: string, second: string): CanvasTexture {
  return paint(4, 128, (context) => {
    context.fillStyle = first;
    context.fillRect(0, 0, 4, 128);
    context.fillStyle = second;
    context.fillRect(0, 64, 4, 64);
  });
}

/** The joints of a lane's pieces, and a dash between each two. They show a car's speed. */
export function seams(): CanvasTexture {
  return paint(32, 256, (context) => {
    context.fillStyle = '#1a2233';
    context.fillRect(0, 0, 32, 2);
    context.fillRect(15, 96, 2, 64);
  });
}

export function numberDisc(number: number, colour: string): CanvasTexture {
  return paint(96, 96, (context) => {
    context.arc(48, 48, 42, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: colour, strokeStyle: '#0d1017', lineWidth: 6 });
    context.fill();
    context.stroke();
    Object.assign(context, {
      fillStyle: '#0d1017', font: '800 56px system-ui, sans-serif', textAlign: 'center',
    });
    context.fillText(String(number), 48, 68);
  });
}
