// The page's side of the worker: a queue of jobs that can be stopped or dropped.

import { compiled } from "./module.ts";
import { fault, type Jobs, type Outcome, type Progress, type Reply, type Request, UNANSWERED } from "./protocol.ts";

/** How long a job may take to notice that it is unwanted or stopped, before its worker is replaced. */
const PATIENCE = { dropped: 700, stopped: 5000 };
/** A module's memory never shrinks, so a worker with more than this gets no further problem. */
const MOST_IDLE_MEMORY = 256 << 20;

interface Task extends Omit<Request, "lifeline"> {
  lifeline?: string;
  isCut?: boolean;
  settle: (outcome: Outcome<unknown> | undefined) => void;
}

export class Solver {
  onProgress: (progress: Progress) => void = () => undefined;

  #worker: Promise<Worker> | undefined = this.#spawn();
  #isBloated = false;
  #queue: Task[] = [];
  #running: Task | undefined;
  #deadline: number | undefined;

  /** Gives `undefined` if the job is dropped before it ends. */
  ask<Job extends keyof Jobs>(
    job: Job,
    ...parameters: Parameters<Jobs[Job]>
  ): Promise<Outcome<Awaited<ReturnType<Jobs[Job]>>> | undefined> {
    return new Promise((resolve) => {
      this.#queue.push({ job, parameters, settle: resolve as Task["settle"] });
      void this.#next();
    });
  }

  /** Ends the running job early. A search then gives its best answer. */
  stop(): void {
    this.#cut(PATIENCE.stopped);
  }

  /** Forgets every job. */
  drop(): void {
    for (const task of this.#queue.splice(0)) task.settle(undefined);
    this.#running?.settle(undefined);
    this.#cut(PATIENCE.dropped);
  }

  #cut(patience: number): void {
    if (this.#running) this.#running.isCut = true;
    if (this.#running?.lifeline === undefined) return;
    URL.revokeObjectURL(this.#running.lifeline);
    // Typing on must not put off the end of a job that does not listen.
    this.#deadline ??= window.setTimeout(() => {
      this.#finish({ fault: UNANSWERED }, true);
    }, patience);
  }

  async #spawn(): Promise<Worker> {
    const worker = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
    const failed = new Promise<never>((_, reject) => {
      worker.onerror = reject;
    });
    worker.postMessage(await Promise.race([compiled, failed]));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.#receive(data);
    };
    worker.onerror = () => {
      this.#fail();
    };
    return worker;
  }

  #fail(): void {
    const help = "reload the page; it must be served over HTTP, to a browser that has WebAssembly";
    this.#finish({ fault: fault("the solver could not be started", help) }, true);
  }

  #receive(reply: Reply): void {
    if (reply.type === "progress") {
      if (this.#deadline === undefined) this.onProgress(reply.progress);
    } else if (reply.type === "done") {
      this.#isBloated = reply.memory > MOST_IDLE_MEMORY;
      this.#finish(reply.outcome, reply.isBroken);
    } else if (this.#queue[0]?.job !== "read") {
      // It has heard, and may now take its time to check the best answer.
      clearTimeout(this.#deadline);
      this.#deadline = undefined;
    }
  }

  #retire(): void {
    const end = (worker: Worker) => {
      worker.onmessage = null;
      worker.terminate();
    };
    this.#worker?.then(end, () => undefined);
    this.#worker = undefined;
    this.#isBloated = false;
  }

  #finish(outcome: Outcome<unknown>, isBroken: boolean): void {
    clearTimeout(this.#deadline);
    if (this.#running?.lifeline !== undefined) URL.revokeObjectURL(this.#running.lifeline);
    this.#running?.settle(outcome);
    this.#running = this.#deadline = undefined;
    if (isBroken) this.#retire();
    void this.#next();
  }

  async #next(): Promise<void> {
    const task = this.#running ? undefined : this.#queue.shift();
    if (!task) return;
    this.#running = task;
    if (task.job === "read" && this.#isBloated) this.#retire();
    try {
      const worker = await (this.#worker ??= this.#spawn());
      if (task.isCut) {
        this.#finish({ fault: UNANSWERED }, false);
        return;
      }
      task.lifeline = URL.createObjectURL(new Blob(["."]));
      const request: Request = { job: task.job, parameters: task.parameters, lifeline: task.lifeline };
      worker.postMessage(request);
    } catch {
      this.#fail();
    }
  }
}
