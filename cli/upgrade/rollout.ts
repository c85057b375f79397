// `belay upgrade`, `restart`, `reboot` and `rollback`: plan, ask, follow the run, and print its report.

import { printable } from "../../server/base/text/words.ts";
import { EJECTED_SLS, eject, prepare, prepareRetry, prepareRollback, resume } from "../../upgrade/index.ts";
import { reportOf } from "../../upgrade/model/plan.ts";
import { type Report, succeeded } from "../../upgrade/model/report.ts";
import { type Action, flagOf, type Options, optionsOf, type UpgradeRequest } from "../../upgrade/model/request.ts";
import type { Prepared } from "../../upgrade/model/run.ts";
import { Failure } from "../shared/failure.ts";
import { readMapping } from "../shared/input.ts";
import { printJson } from "../shared/terminal.ts";
import { widthOf } from "../shared/wrap.ts";
import { failing } from "./failure.ts";
import { follow } from "./follow.ts";
import { wantsPinsMoved } from "./pins.ts";
import { Progress } from "./progress.ts";
import { agree, canAsk } from "./prompts.ts";
import { terminalSurroundings } from "./surroundings.ts";
import { planText, reportText } from "./text.ts";

/** How the command behaves, as against what the run does. */
interface Manner {
  readonly config?: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
  readonly format: "text" | "json";
}

interface RolloutFlags extends Manner, Omit<UpgradeRequest, "target" | "pillar"> {
  readonly pillar?: string;
  readonly eject?: string;
  readonly resume?: string | true;
  readonly retry?: string;
}

export function rollOut(action: Action, target: string | undefined, flags: RolloutFlags): Promise<number> {
  const { config, dryRun, yes, force, eject: root, resume: run, retry, format, pillar, ...options } = flags;
  const progress = new Progress();
  const surroundings = terminalSurroundings(config, progress);
  const given = Object.keys({ ...options, ...(pillar !== undefined && { pillar }) }).filter(
    (key) => key !== "rollback" || !options.rollback,
  );

  const goOn = async (): Promise<Report> => {
    const { maxFailures, connection } = options;
    const isChanged = given.some((key) => !["maxFailures", "connection", "allowOffline"].includes(key));
    if (target !== undefined || dryRun || retry !== undefined || isChanged)
      throw new Failure("--resume goes on with the run's own target and options. Only --max-failures can be changed.");
    const id = run === true ? undefined : run;
    return follow(await resume(id, surroundings, { maxFailures, connection, action }), progress);
  };

  const tryAgain = (id: string): Promise<Report> => {
    const changes = optionsOf({ ...options, target: "" });
    const fixed = given.find((key) => !(key in changes) && key !== "connection");
    if (target !== undefined || fixed !== undefined)
      throw new Failure(
        `--retry keeps the run's own hosts and goal, so it takes no ${fixed ? flagOf(fixed) : "target"}.`,
      );
    return carryOut(
      (more) => prepareRetry(id, { ...changes, ...more }, surroundings, { action, connection: options.connection }),
      flags,
      progress,
    );
  };

  const begin = (): Promise<Report> => {
    const example = `belay ${action} 'web*'${action === "upgrade" ? " --to 3008.4" : ""}`;
    if (target === undefined) throw new Failure(`Name the hosts to ${action}, as in: ${example}`);
    const request = { ...options, action, target, pillar: pillar === undefined ? undefined : readMapping(pillar) };
    return carryOut((more) => prepare({ ...request, ...more }, surroundings), flags, progress);
  };

  const writeStates = (into: string): number => {
    if (dryRun || (run ?? retry ?? pillar) !== undefined)
      throw new Failure(
        "--eject only writes files, so it goes with none of --dry-run, --resume, --retry and --pillar.",
      );
    const folder = eject({ ...options, target: target ?? "" }, into, surroundings);
    if (options.connection !== undefined) process.stderr.write("--connection is ignored: --eject asks no master.\n");
    const howTo = `With ${into} as a file root: salt-run state.orchestrate ${EJECTED_SLS}.rollout`;
    if (format === "json") printJson({ folder, sls: EJECTED_SLS });
    else process.stdout.write(`${printable(`Wrote ${folder}. Its README.md says more.`)}\n${printable(howTo)}\n`);
    return 0;
  };

  return failing(async () => {
    if (root !== undefined) return writeStates(root);
    return conclude(await (run !== undefined ? goOn() : retry !== undefined ? tryAgain(retry) : begin()), flags);
  });
}

export function rollBack(run: string, flags: Manner & Options): Promise<number> {
  const { config, dryRun, yes, format, ...changes } = flags;
  const progress = new Progress();
  const surroundings = terminalSurroundings(config, progress);
  return failing(async () =>
    conclude(
      await carryOut((more) => prepareRollback(run, { ...changes, ...more }, surroundings), flags, progress),
      flags,
    ),
  );
}

async function carryOut(
  makePlan: (more?: Options) => Promise<Prepared>,
  { dryRun, yes, force, format }: Manner,
  progress: Progress,
): Promise<Report> {
  let prepared = await makePlan();
  if (!dryRun && !yes && (await wantsPinsMoved(prepared.plan))) prepared = await makePlan({ movePin: true });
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
}

function conclude(report: Report, { format, allowOffline }: Manner & Options): number {
  if (format === "json") printJson(report);
  else process.stdout.write(reportText(report, widthOf(process.stdout)));
  return succeeded(report, allowOffline) ? 0 : 1;
}
