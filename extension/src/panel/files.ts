// Files on their way between the user's disk and the host.

import type { Upload } from "../protocol.ts";
import { type AnswerTo, call } from "./host.ts";

export type Sheet = AnswerTo<"read_sheet"> & { file: Upload };

/** Chrome drops a message over 64 MiB, and base64 adds a third. */
const LARGEST_MB = 45;

export function upload(file: File): Promise<Upload> {
  return new Promise((resolve, reject) => {
    if (file.size > LARGEST_MB * 1e6) {
      throw new Error(`${file.name} is larger than ${LARGEST_MB} MB. Split it into smaller files.`);
    }
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} can't be read. Choose it again.`));
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.readAsDataURL(file);
  });
}

export async function readSheet(chosen: File): Promise<Sheet> {
  const file = await upload(chosen);
  return { ...(await call({ call: "read_sheet", file })), file };
}

export async function readTab(tab: string): Promise<Sheet> {
  const { file } = await call({ call: "read_tab", tab });
  return { ...(await call({ call: "read_sheet", file })), file };
}

export function download({ name, text }: { name: string; text: string }): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
