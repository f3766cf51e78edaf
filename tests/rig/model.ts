// The scripted stand-in for Claude.

import { control } from "./control-api.ts";
import { built } from "./program.ts";
import type { Rig } from "./rig.ts";

/** The usual fields of `Reply` in tests/scripted-model. */
export type Reply = {
  json?: unknown;
  status?: number;
  stop_reason?: string;
  delay_ms?: number;
  hang?: boolean;
  garbage?: string;
};

type Body = { system?: string; messages: { content: string | { text?: string }[] }[] };

export type Received = { body: Body; key: string | null; valid: boolean; problem: string | null };

export type HealQuestion = { candidates: { index: number; role: string; name: string }[] };

/** A request that has no reply scripted gets an error that isn't retried. */
export class Model {
  private constructor(
    readonly rig: Rig,
    readonly url: string,
  ) {}

  static async start(rig: Rig): Promise<Model> {
    return new Model(rig, await rig.start(built("scripted-model")).url());
  }

  requests(): Promise<Received[]> {
    return control("GET", `${this.url}/_script/requests`);
  }

  queue(...replies: Reply[]): Promise<void> {
    return control("POST", `${this.url}/_script/replies`, replies);
  }

  /** While the queue is empty, `choose` gets each request's user text. */
  async answerWith(choose: (question: string) => Reply | Promise<Reply>): Promise<void> {
    const url = await this.rig.serve(async (_, body, response) => {
      const { messages }: Body = JSON.parse(body);
      const [{ content }] = messages;
      response.end(
        JSON.stringify(await choose(typeof content === "string" ? content : (content.at(-1)?.text ?? ""))),
      );
    });
    await control("POST", `${this.url}/_script/delegate`, { url });
  }

  /** Answers each request to heal with the candidate of this name, and declines if there is none. */
  picks(name: string | null): Promise<void> {
    return this.answerWith((question) => {
      const { candidates }: HealQuestion = JSON.parse(question);
      const index = candidates.find((candidate) => candidate.name === name)?.index ?? null;
      const summary = index === null ? "None of these does the same." : `It is now called ${name}.`;
      return { json: { index, confidence: 0.95, summary } };
    });
  }

  /** Forgets the requests and the script. */
  reset(): Promise<void> {
    return control("POST", `${this.url}/_script/reset`);
  }
}
