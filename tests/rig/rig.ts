// Owns everything that one test or benchmark starts, and ends it.

import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type Env, Program } from "./program.ts";

export type Handler = (request: IncomingMessage, body: string, response: ServerResponse) => unknown;

export class Rig {
  readonly #folder = mkdtempSync(join(tmpdir(), "mimic-"));
  readonly #programs: Program[] = [];
  readonly #endings: (() => unknown)[] = [];
  #made = 0;

  /** A new, empty folder. */
  folder(): string {
    const path = join(this.#folder, String(++this.#made));
    mkdirSync(path);
    return path;
  }

  file(name: string, content: string | Uint8Array): string {
    const path = join(this.folder(), name);
    writeFileSync(path, content);
    return path;
  }

  /** A CSV file whose columns are the first row's keys. */
  sheet(rows: Record<string, string>[], name = "rows.csv"): string {
    const columns = Object.keys(rows[0]);
    const quoted = (cell: string) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
    return this.file(name, lines.map((cells) => `${cells.map(quoted).join(",")}\r\n`).join(""));
  }

  start(path: string, args: string[] = [], env: Env = {}): Program {
    const program = new Program(path, args, env);
    this.#programs.push(program);
    this.onClose(() => program.stop());
    return program;
  }

  /** Serves HTTP on a free loopback port, and gives its address. */
  async serve(handle: Handler): Promise<string> {
    const server = createServer(async (request, response) => {
      try {
        await handle(request, await text(request), response);
      } catch (error) {
        response.statusCode = 500;
        response.end(String(error));
      }
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    this.onClose(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  onClose(ending: () => unknown): void {
    this.#endings.push(ending);
  }

  /** What every program printed and every home logged, to explain a failure. */
  diagnosis(): string {
    const logs = readdirSync(this.#folder).flatMap((made) => {
      if (!readdirSync(join(this.#folder, made)).includes("logs")) return [];
      const folder = join(this.#folder, made, "logs");
      return readdirSync(folder).map((log) => `# ${log}\n${readFileSync(join(folder, log), "utf8")}`);
    });
    return [...this.#programs.map((program) => program.transcript), ...logs].join("\n");
  }

  async close(): Promise<void> {
    const failures: unknown[] = [];
    for (const ending of this.#endings.splice(0).reverse()) {
      try {
        await ending();
      } catch (error) {
        failures.push(error);
      }
    }
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
    if (failures.length > 0) throw failures[0];
  }
}
