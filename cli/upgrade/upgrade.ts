import { printable } from "../../server/base/text/words.ts";
import { EJECTED_SLS, eject, prepare, resume } from "../../upgrade/index.ts";
import { reportOf } from "../../upgrade/model/plan.ts";
import { type Report, succeeded } from "../../upgrade/model/report.ts";
import type { UpgradeRequest } from "../../upgrade/model/request.ts";
import type { Run, Surroundings } from "../../upgrade/model/run.ts";
import { Failure } from "../shared/failure.ts";
import { readMapping } from "../shared/input.ts";
import { printJson } from "../shared/terminal.ts";
import { widthOf } from "../shared/wrap.ts";
import { failing } from "./failure.ts";
import { wantsPinsMoved } from "./pins.ts";
import { Progress } from "./progress.ts";
import { agree, askPassword, canAsk } from "./prompts.ts";
import { planText, reportText } from "./text.ts";

interface UpgradeFlags extends Omit<UpgradeRequest, "target" | "pillar"> {
  readonly pillar?: string;
  readonly config?: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
  readonly eject?: string;
  readonly resume?: string | true;
  readonly format: "text" | "json";
}

export function upgrade(target: string | undefined, flags: UpgradeFlags): Promise<number> {
  const { config, dryRun, yes, force, eject: root, resume: run, format, pillar, ...options } = flags;
  const progress = new Progress();
  let password: Promise<string | undefined> | undefined;
  const surroundings: Surroundings = {
    folder: process.cwd(),
    config,
    // A second plan must not ask again.
    password: (login) => (password ??= askPassword(login)),
    onEvent: progress.onEvent,
  };
  // A closed pipe or terminal must not end a run halfway.
  process.stderr.on("error", () => {});

  const goOn = async (): Promise<Report> => {
    const { maxFailures, connection, rollback, ...others } = options;
    if (target !== undefined || dryRun || pillar !== undefined || !rollback || Object.keys(others).length > 0)
      throw new Failure("--resume goes on with the run's own target and options. Only --max-failures can be changed.");
    return follow(await resume(run === true ? undefined : run, surroundings, { maxFailures, connection }), progress);
  };

  const begin = async (): Promise<Report> => {
    if (target === undefined) throw new Failure("Name the hosts to upgrade, as in: belay upgrade 'web*' --to 3008.4");
    const request = { ...options, target, pillar: pillar === undefined ? undefined : readMapping(pillar) };
    let prepared = await prepare(request, surroundings);
    if (!dryRun && !yes && (await wantsPinsMoved(prepared.plan)))
      prepared = await prepare({ ...request, movePin: true }, surroundings);
    const { plan } = prepared;
    const isIdle = plan.waves.length === 0;
    const stream = dryRun && format === "text" ? process.stdout : process.stderr;
    if (dryRun || !isIdle) stream.write(`${planText(plan, widthOf(stream))}\n`);
    if (dryRun || isIdle) return reportOf(plan);
    const hasObjections = plan.objections.length > 0;
    const asksToForce = hasObjections && !force && !yes && canAsk();
    if (asksToForce) await agree("Run it despite what needs --force?");
    const isForced = force || asksToForce;
    // Unless it is forced, `start` refuses a plan with objections, so there is nothing to agree to.
    if (!yes && (isForced || !hasObjections)) await agree("Start?");
    return follow(prepared.start({ force: isForced }), progress);
  };

  const writeStates = (into: string): number => {
    if (dryRun || run !== undefined || pillar !== undefined)
      throw new Failure("--eject only writes files, so it goes with none of --dry-run, --resume and --pillar.");
    const folder = eject({ ...options, target: target ?? "" }, into, surroundings);
    if (options.connection !== undefined) process.stderr.write("--connection is ignored: --eject asks no master.\n");
    const howTo = `With ${into} as a file root: salt-run state.orchestrate ${EJECTED_SLS}.rollout`;
    if (format === "json") printJson({ folder, sls: EJECTED_SLS });
    else process.stdout.write(`${printable(`Wrote ${folder}. Its README.md says more.`)}\n${printable(howTo)}\n`);
    return 0;
  };

  return failing(async () => {
    if (root !== undefined) return writeStates(root);
    const report = await (run === undefined ? begin() : goOn());
    if (format === "json") printJson(report);
    else process.stdout.write(reportText(report, widthOf(process.stdout)));
    return succeeded(report) ? 0 : 1;
  });
}

/** The first signal starts nothing new, and the second leaves the hosts in flight to their guards. */
async function follow(run: Run, progress: Progress): Promise<Report> {
  const again = `belay upgrade --resume ${run.plan.run}`;
  let isStopping = false;
  const stop = (): void => {
    if (isStopping) {
      progress.say(`Leaving the hosts in flight to themselves. To see how they ended: ${again}`);
      process.exit(1);
    }
    isStopping = true;
    run.stop();
    progress.say("Waiting for the hosts in flight. Press Ctrl-C again to leave at once.");
  };
  // A closed terminal can send several hang-ups, and none of them asks to leave at once.
  const hangUp = (): void => run.stop();
  process.on("SIGINT", stop).on("SIGTERM", stop).on("SIGHUP", hangUp);
  progress.say(`Run ${run.plan.run}. If it is interrupted: ${again}`);
  progress.watch(run);
  try {
    return await run.report;
  } finally {
    progress.close();
    process.off("SIGINT", stop).off("SIGTERM", stop).off("SIGHUP", hangUp);
  }
}
