import { useState } from "preact/hooks";

export type Attempt = {
  busy: boolean;
  /** Why the latest try failed, or nothing. */
  problem: string;
  start(work: () => Promise<unknown>): void;
};

/** The state of something the user asked for that takes time and can be refused. */
export function useAttempt(): Attempt {
  const [state, setState] = useState({ busy: false, problem: "" });
  const start = (work: () => Promise<unknown>) => {
    setState({ busy: true, problem: "" });
    work().then(
      () => setState({ busy: false, problem: "" }),
      (error: Error) => setState({ busy: false, problem: error.message }),
    );
  };
  return { ...state, start };
}
