// Runs one job at a time, reports its progress, and stops it when the page says so.
//
// A busy worker receives no messages, and shared memory needs headers that a static host may not send. So the page
// gives each job an object URL, and revokes it to stop the job. The library's long loops read the clock, which is
// this worker's `performance.now`, and there we look whether that URL still resolves.

import { begin, initSync, interrupt, last_panic, progress } from "../../generated/gridflow_web.js";
import { Forgotten, jobs } from "./jobs.ts";
import {
  type Fault,
  fault,
  type Outcome,
  type Progress,
  type Reply,
  type Request,
  STOPPED,
  UNANSWERED,
} from "./protocol.ts";

const MILLISECONDS_BETWEEN_LOOKS = 150;
const BUG = 5;

let memory: WebAssembly.Memory | undefined;
let lifeline: string | undefined;
let nextLook = 0;

function send(reply: Reply): void {
  postMessage(reply);
}

function resolves(url: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

const clock = performance.now.bind(performance);
performance.now = () => {
  const now = clock();
  if (lifeline !== undefined && now >= nextLook) {
    if (resolves(lifeline)) {
      send({ type: "progress", progress: JSON.parse(progress()) as Progress });
    } else {
      lifeline = undefined;
      interrupt();
      send({ type: "stopping" });
    }
    nextLook = clock() + MILLISECONDS_BETWEEN_LOOKS;
  }
  return now;
};

/** An allocation that fails traps without a panic, and one beyond 32 bits panics with a capacity overflow. */
function crash(error: unknown): Fault {
  if (error instanceof Forgotten) return fault("the solver had to be restarted; reload the page to solve it again");
  const panic = error instanceof WebAssembly.RuntimeError ? last_panic() : String(error);
  if (panic === undefined || panic.includes("capacity overflow") || error instanceof RangeError) {
    return fault("there is not enough memory");
  }
  // Elsewhere the library catches these panics, which WebAssembly cannot do.
  if (panic.includes("calamine")) return fault("the workbook is damaged", "save it again from a spreadsheet program");
  return fault(panic, "this is a bug in gridflow; please report it with the problem file", BUG);
}

function explained(cause: Fault): Fault {
  if (cause.exit === STOPPED) return UNANSWERED;
  if (!cause.message.includes("enough memory")) return cause;
  const help = "make it smaller, or download the problem and run `gridflow solve` on it";
  return { ...cause, message: "this problem is too large for the browser, where the solver has 1 GB", help };
}

async function run(request: Request): Promise<void> {
  let outcome: Outcome<unknown>;
  let isBroken = false;
  begin();
  lifeline = request.lifeline;
  nextLook = clock() + MILLISECONDS_BETWEEN_LOOKS;
  try {
    outcome = { ok: await (jobs[request.job] as (...parameters: unknown[]) => unknown)(...request.parameters) };
  } catch (error) {
    isBroken = typeof error !== "string";
    outcome = { fault: explained(typeof error === "string" ? (JSON.parse(error) as Fault) : crash(error)) };
  }
  lifeline = undefined;
  send({ type: "done", outcome, isBroken, memory: memory?.buffer.byteLength ?? 0 });
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) memory = initSync({ module: data }).memory;
  else void run(data);
};
