// A picture of a tab. It leaves this worker only once it is masked.

import { base64Of } from "./fetch";

/** A tab that is still waiting for its page draws nothing. */
const PATIENCE_MS = 3000;
const WIDEST = 1280;

export async function picture(tabId: number, width: number, masks: number[][]): Promise<string> {
  const taken = chrome.debugger.sendCommand({ tabId }, "Page.captureScreenshot", {
    format: "jpeg",
    quality: 85,
  });
  const late = new Promise(
    (_, fail): void => void setTimeout(fail, PATIENCE_MS, new Error("The tab draws nothing.")),
  );
  const { data } = (await Promise.race([taken, late])) as { data: string };
  const image = await createImageBitmap(
    new Blob([Uint8Array.from(atob(data), (byte: string): number => byte.charCodeAt(0))]),
  );
  const shrink = Math.min(1, WIDEST / image.width);
  const canvas = new OffscreenCanvas(image.width * shrink, image.height * shrink);
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The picture can't be masked.");
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  pen.scale(canvas.width / width, canvas.width / width);
  for (const [left = 0, top = 0, across = 0, down = 0] of masks)
    pen.fillRect(left - 2, top - 2, across + 4, down + 4);
  return base64Of(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.6 }));
}
