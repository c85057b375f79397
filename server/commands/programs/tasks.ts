import type { Timing } from "../../model/effect.ts";
import type { Call, Programs } from "../call.ts";
import type { Command } from "../command.ts";
import { cmdletArguments, commandLine, isAmong, windowsArguments } from "../options.ts";
import { scheduled, type When } from "../timing.ts";
import { detailOf, FIELD, tagged } from "../values.ts";

const SCHTASKS_VALUED = "tn tr sc st sd ru rp rl mo d m i ri et ed du s u p xml delay";
const TASK_VALUED =
  "taskname taskpath action trigger principal settings user password runlevel description inputobject";

export interface Task {
  readonly name: string;
  readonly line: string;
  /** `never` for one that recurs or has no trigger: it concerns the run only if the run starts it. */
  readonly when: When | "never";
  readonly lacksAccount?: boolean;
}

/** A time of day, or one worked out from the present as in `(Get-Date).AddMinutes(2)`. */
export function whenOfTime(time: string | undefined): When {
  const seconds = detailOf("in", time);
  return seconds === undefined ? "clock" : Number.parseFloat(seconds) || undefined;
}

function taskKey(name: string): string {
  return name.toLowerCase().replace(/^\\/, "");
}

export function createTask(call: Call, { name, line, when, lacksAccount }: Task): void {
  const task = taskKey(name);
  const runAt = (from: Timing, time: When): void => {
    const timing = { ...scheduled(from, "task", time), task, ...(lacksAccount && { lacksAccount }) };
    call.runText(line, "cmd", call.handedOver(timing, "windows"));
  };
  if (when !== "never") runAt(call.timing, when);
  call.host.tasks.set(task, (timing) => {
    call.host.forgetTask(task);
    runAt(timing, 0);
  });
}

/** The Windows task that a command starts now, named as in `Timing.task`. */
export function taskStarted({ program, words }: Pick<Command, "program" | "words">): string | undefined {
  let name: string | undefined;
  if (program === "schtasks") {
    const args = windowsArguments(words.slice(1), SCHTASKS_VALUED);
    if (args.has("run") && !args.has("s")) name = args.value("tn");
  } else if (program === "start-scheduledtask") {
    const args = cmdletArguments(words.slice(1), TASK_VALUED);
    name = args.value("taskname") ?? args.operands[0];
  }
  return name && taskKey(name);
}

function startTask(call: Call): void {
  call.host.tasks.get(taskStarted(call) ?? call.frame.input ?? "")?.(call.timing);
}

function schtasks(call: Call): void {
  const args = windowsArguments(call.args, SCHTASKS_VALUED);
  const line = args.value("tr");
  if (!args.has("create") || args.has("s") || !line) startTask(call);
  else {
    const schedule = args.value("sc")?.toLowerCase();
    const once = isAmong(schedule, "once onstart") && !args.has("ri");
    createTask(call, {
      name: args.value("tn") ?? "",
      // schtasks turns single quotes around the program into double ones.
      line: line.replace(/^'([^']*)'/, '"$1"'),
      when: once ? whenOfTime(args.value("st")) : "never",
      lacksAccount: !args.has("ru"),
    });
  }
}

/** The actions and triggers that a cmdlet was given, by parameter, by pipe or inside a task object. */
function partsGiven(call: Call): string[] {
  const args = cmdletArguments(call.args, TASK_VALUED);
  const given = [...args.values("action trigger inputobject"), ...args.operands, call.frame.input ?? ""];
  return given.flatMap((value) => value.split(/,?(?=\uFDD0(?:action|trigger):)/));
}

function registerTask(call: Call): string {
  const args = cmdletArguments(call.args, TASK_VALUED);
  const parts = partsGiven(call);
  const name = args.value("taskname") ?? args.operands[0] ?? "";
  const [time] = parts.flatMap((part) => detailOf("trigger", part) ?? []);
  const line = parts.flatMap((part) => detailOf("action", part) ?? []).join("\n");
  createTask(call, { name, line, when: time === undefined || time === "recurs" ? "never" : whenOfTime(time) });
  return taskKey(name);
}

export const TASKS: Programs = {
  schtasks,
  "register-scheduledtask": registerTask,
  "start-scheduledtask": startTask,
  "new-scheduledtask": (call) => partsGiven(call).join(""),
  "new-scheduledtaskaction": (call) => {
    const args = cmdletArguments(call.args, "execute argument workingdirectory");
    const [program = "", rest = ""] = [...args.values("execute"), ...args.operands];
    const line = `${commandLine([program.replaceAll('"', "")])} ${args.value("argument") ?? rest}`;
    return tagged("action", line.replaceAll(FIELD, " "));
  },
  "new-scheduledtasktrigger": (call) => {
    const args = cmdletArguments(call.args, "at repetitioninterval", "once atstartup");
    const once = args.has("once atstartup") && !args.has("repetitioninterval");
    return tagged("trigger", once ? (args.value("at") ?? "boot") : "recurs");
  },
  ".addseconds .addminutes .addhours": ({ program, args }) => {
    const unit = { ".addminutes": 60, ".addhours": 3600 }[program] ?? 1;
    return tagged("in", String(Number(args[0]) * unit));
  },
  ".tostring": (call) => call.frame.input,
  wmic: (call) => {
    const creates = call.args.slice(0, 3).join(" ").toLowerCase() === "process call create";
    if (creates) call.runText(call.args[3] ?? "", "cmd", call.handedOver(scheduled(call.timing, undefined, 0)));
  },
};
