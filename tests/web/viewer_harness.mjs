// What the tests of the viewer share.
import assert from 'node:assert/strict';

import { openPage, packageUrl } from './harness.mjs';

const { connect } = await import(packageUrl);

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
  return page.evaluate(([numbers, fileName]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(numbers)], fileName));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, [[...bytes], name]);
}

export function assertWellBehaved({ seen }, host) {
  assert.deepEqual(seen.errors, []);
  assert.deepEqual([...new Set(seen.requests.map((url) => new URL(url).host))], [host]);
}

/** How many pixels round the followed car are near to white, to seat 0's red and to seat 4's purple. */
export async function countPixels(page) {
  const { x, y, width, height } = await page.locator('#stage').boundingBox();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const clip = { x: x + width / 2 - 40, y: y + 0.65 * height - 35, width: 80, height: 70 };
  const shot = await page.screenshot({ clip });
  return page.evaluate(async (numbers) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(numbers)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const counts = { white: 0, red: 0, purple: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = data.subarray(at);
      if (Math.min(red, green, blue) > 250) ++counts.white;
      if (red > 150 && green < 110 && blue < 110) ++counts.red;
      if (red > 1.4 * green && blue > 1.8 * green && blue > 70) ++counts.purple;
    }
    return counts;
  }, [...shot]);
}

/** Joins an unpaced match as its first player, and keeps it waiting from frame 60 until `goOn()`. */
export async function holdInMidRace(t, server, match) {
  const player = await connect(`ws://${server.web}/play`, { ticket: match.tickets[0] });
  t.after(() => player.close());
  const { client } = player;
  // Its keep-alives are held back too, so it must not take the server's silence for a drop.
  const status = client.status.bind(client);
  client.status = () => ({ ...status(), silenceS: 0 });
  const takeOutput = client.takeOutput.bind(client);
  client.takeOutput = () => (status().frame < 60 ? takeOutput() : []);
  return Object.assign(player, { goOn: () => (client.takeOutput = takeOutput) });
}
