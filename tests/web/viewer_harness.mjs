// What the tests of the viewer share.
import assert from 'node:assert/strict';

import { enter, openPage } from './harness.mjs';

/** For the tests that draw. */
export const smallScreen = { viewport: { width: 520, height: 340 } };

export const shows = (page, id, text) => page.waitForFunction(
  ([which, wanted]) => document.getElementById(which).checkVisibility() &&
    document.getElementById(which).textContent.includes(wanted), [id, text]).catch(async (error) => {
  throw new Error(`#${id} never showed "${text}" in:\n${await page.innerText('body')}`, { cause: error });
});
export const showsFrame = (page, frame) => page.waitForFunction(
  (wanted) => document.getElementById('frame').textContent === wanted, String(frame));

/** Drawing in software is slow, so only the tests of the picture do. */
export async function openPlainPage(t, browser, options = { viewport: { width: 900, height: 560 } }) {
  const page = await openPage(t, browser, options);
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === '2d' ? getContext.call(this, kind, ...rest) : null;
    };
  });
  return page;
}

export function drop(page, bytes, name = 'dropped.pwr') {
  return page.evaluate(([file, fileName]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([file], fileName));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, [new Uint8Array(bytes), name]);
}

export function assertWellBehaved({ seen }, host) {
  assert.deepEqual(seen.errors, []);
  assert.deepEqual([...new Set(seen.requests.map((url) => new URL(url).host))], [host]);
}

/** The places, as `[x, y]` from the corner of `clip`, of the pixels that pass each test of red, green and blue. */
export async function findPixels(page, clip, ...tests) {
  const { width, data } = await page.evaluate(async (file) => {
    const image = await createImageBitmap(new Blob([file]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    return { width: image.width, data: context.getImageData(0, 0, image.width, image.height).data };
  }, new Uint8Array(await page.screenshot({ clip })));
  return tests.map((passes) => [...Array(data.length / 4).keys()]
    .filter((at) => passes(data[4 * at], data[4 * at + 1], data[4 * at + 2]))
    .map((at) => [at % width, Math.floor(at / width)]));
}

/** How many pixels round the followed car are near to white, to seat 0's red and to seat 4's purple. */
export async function countPixels(page) {
  const { x, y, width, height } = await page.locator('#stage').boundingBox();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const clip = { x: x + width / 2 - 40, y: y + 0.65 * height - 35, width: 80, height: 70 };
  const [white, red, purple] = await findPixels(page, clip, (r, g, b) => Math.min(r, g, b) > 250,
    (r, g, b) => r > 150 && g < 110 && b < 110, (r, g, b) => r > 1.4 * g && b > 1.8 * g && b > 70);
  return { white: white.length, red: red.length, purple: purple.length };
}

/** Joins an unpaced match as its first player, and keeps it waiting from frame 60 until `goOn()`. */
export async function holdInMidRace(t, server, match) {
  const player = await enter(t, `ws://${server.web}/play`, { ticket: match.tickets[0] });
  const { client } = player;
  // Its keep-alives are held back too, so it must not take the server's silence for a drop.
  const status = client.status.bind(client);
  client.status = () => ({ ...status(), silenceS: 0 });
  const takeOutput = client.takeOutput.bind(client);
  client.takeOutput = () => (status().frame < 60 ? takeOutput() : []);
  return Object.assign(player, { goOn: () => (client.takeOutput = takeOutput) });
}
