import type { Call, Programs } from "../shell/call.ts";
import type { Task } from "../words/command.ts";
import { cmdletArguments, commandLine, isAmong, windowsArguments } from "../words/options.ts";
import { scheduled, type When } from "../words/timing.ts";
import { detailOf, FIELD, tagged } from "../words/values.ts";

const SCHTASKS_VALUED = "tn tr sc st sd ru rp rl mo d m i ri et ed du s u p xml delay";
const TASK_VALUED =
  "taskname taskpath action trigger principal settings user password runlevel description inputobject";

/** A time of day, or one worked out from the present as in `(Get-Date).AddMinutes(2)`. */
export function whenOfTime(time: string | undefined): When {
  const seconds = detailOf("in", time);
  return seconds === undefined ? "clock" : Number.parseFloat(seconds) || undefined;
}

function taskKey(name: string): string {
  return name.toLowerCase().replace(/^\\/, "");
}

function runTask(call: Call, { name, line, lacksAccount }: Task, when: When): void {
  const timing = {
    ...scheduled(call.timing, "task", when),
    task: taskKey(name),
    ...(lacksAccount && { lacksAccount }),
  };
  call.runText(line, "cmd", call.handedOver(timing, "windows"));
}

export function createTask(call: Call, task: Task): void {
  if (task.when !== "never") runTask(call, task, task.when);
  call.host.tasks.set(taskKey(task.name), task);
}

export function startTask(call: Call, name = ""): void {
  const task = call.host.taskNamed(taskKey(name));
  if (!task) return;
  call.host.forgetTask(taskKey(name));
  runTask(call, task, 0);
}

function schtasks(call: Call): void {
  // After /run, /i takes no value: it ignores the task's conditions.
  const args = windowsArguments(call.args, windowsArguments(call.args, "").has("run") ? "tn s u p" : SCHTASKS_VALUED);
  const line = args.value("tr");
  if (args.has("s")) return;
  if (args.has("run")) startTask(call, args.value("tn"));
  else if (args.has("create") && line) {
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
  "start-scheduledtask": (call) => {
    const args = cmdletArguments(call.args, TASK_VALUED);
    startTask(call, args.value("taskname") ?? args.operands[0] ?? call.frame.input);
  },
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
