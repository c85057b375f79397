import { counted, someOf } from "../../server/base/text/words.ts";
import { isVersion } from "../../server/base/versions/version.ts";
import { offeredVersions } from "../../upgrade/index.ts";
import type { UpgradeError } from "../../upgrade/model/error.ts";
import {
  type Action,
  type Options,
  type Selection,
  TARGET_TYPES,
  type Target,
  type TargetType,
  type UpgradeRequest,
} from "../../upgrade/model/request.ts";
import type { OfferedVersion } from "../../upgrade/model/run.ts";
import { plain } from "../views/messages.ts";
import { ConnectionQuestions } from "./connection-questions.ts";
import type { Question, Script } from "./interview.ts";
import { type Option, optionsFor } from "./option-table.ts";
import { changeOptions, optionAtFault } from "./options.ts";
import { type Check, type Frame, input, pick, typeAndPick, unlessLeft } from "./prompts.ts";
import { lookUp, type Place } from "./surroundings.ts";

const LAST_SELECTION = "lastSelection";
const OFFERS_FRESH_MS = 60_000;

const TARGET_EXAMPLES: Record<TargetType, string> = {
  glob: "web*",
  list: "web1,web2",
  grain: "os_family:Debian",
  compound: "web* and G@env:stage",
  nodegroup: "frontends",
  pcre: "web[0-9]+",
};

const WAYS = [
  {
    label: "Upgrade to a version",
    detail: "Belay's own upgrade: canaries, waves, and a guard on each host that rolls it back.",
    isOwn: false,
  },
  { label: "Run my own orchestration", detail: "It gets the hosts as pillar minions. No guard is armed.", isOwn: true },
];

const CHANGES = [
  {
    label: "Only restart",
    detail: "Each host's settings are checked first, and one that would not come back is left alone.",
    isApplying: false,
  },
  {
    label: "Apply an SLS first",
    detail: "A host that doesn't answer afterwards puts its old settings back by itself.",
    isApplying: true,
  },
];

const NEEDS = [
  { label: "Those that need it", detail: "Only hosts whose system asks for a reboot.", ifNeeded: true },
  { label: "All of them", detail: "Every host of the target that answers.", ifNeeded: undefined },
];

export interface Errand {
  /** An upgrade if left out. */
  readonly action?: Action;
  /** For Run Orchestration: `sls` if a file names it. */
  readonly orchestration?: { readonly sls?: string };
  /** The orchestrations of the workspace. The master may have others. */
  known(): Promise<readonly string[]>;
  plan(request: UpgradeRequest): Promise<void>;
}

/** What Run Upgrade and its kin ask before there is a plan. */
export class UpgradeQuestions implements Script {
  private readonly connection: ConnectionQuestions;
  private target: Target;
  private isOwn: boolean;
  private isApplying = false;
  private sls: string | undefined;
  /** The master could not render it, so it is asked for even if a file named it. */
  private isSlsDoubted = false;
  private to: string | undefined;
  private options: Options = {};
  /** The option that stood in the way of a plan. Until one has, options are changed from the plan. */
  private atFault: Option | undefined;
  private offered:
    | { readonly selection: string; readonly at: number; readonly versions: readonly OfferedVersion[] }
    | undefined;
  readonly questions: readonly Question[];

  constructor(
    private readonly place: Place,
    private readonly errand: Errand,
  ) {
    const { connection, ...target } = place.context.workspaceState.get<Selection>(LAST_SELECTION, { target: "" });
    this.connection = new ConnectionQuestions(place.folder, connection);
    this.target = target;
    this.isOwn = errand.orchestration !== undefined;
    this.sls = errand.orchestration?.sls;
    const own: Record<Action, Question[]> = {
      upgrade: [this.way, this.orchestration, this.expectedVersion, this.version],
      restart: [this.change, this.apply],
      reboot: [this.need],
    };
    this.questions = [...this.connection.questions, this.hosts, ...own[errand.action ?? "upgrade"], this.tuning];
  }

  async finish(): Promise<void> {
    const orchestration = this.isOwn ? this.sls : undefined;
    const { action } = this.errand;
    const options = Object.fromEntries(
      optionsFor({ action, orchestration }).map(({ key }) => [key, this.options[key]]),
    );
    await this.errand.plan({ ...options, ...(await this.selection()), action, to: this.to, orchestration });
  }

  blame(error: UpgradeError): Question {
    const option = optionAtFault(error);
    if (option?.key === "apply" && this.isApplying) return this.apply;
    if (option) {
      this.atFault = option;
      return this.tuning;
    }
    if (error.about === "target") return this.hosts;
    if (error.about === "to") return this.isOwn ? this.expectedVersion : this.version;
    if (error.about !== "orchestration") return this.connection.blame(error);
    this.isSlsDoubted = true;
    return this.orchestration;
  }

  login(): Question {
    return this.connection.login();
  }

  private readonly hosts: Question = {
    summary: () => someOf([this.target.target].flat(), 3),
    ask: async (frame) => {
      const { target: last, targetType: first = "glob" } = this.target;
      const items = [...new Set([first, ...TARGET_TYPES])].map((label) => ({
        label,
        description: `such as ${TARGET_EXAMPLES[label]}`,
      }));
      const choice = { title: "Which hosts?", placeholder: "Type a Salt target, and pick its type", items };
      const [target, { label }] = await typeAndPick(frame, choice, String(last));
      this.target = { target, targetType: label };
      void this.place.context.workspaceState.update(LAST_SELECTION, await this.selection());
    },
  };

  private readonly way: Question = {
    applies: () => this.errand.orchestration === undefined,
    ask: async (frame) => {
      const active = WAYS.find(({ isOwn }) => isOwn === this.isOwn);
      this.isOwn = (await pick(frame, { title: "What should run?", items: WAYS, active })).isOwn;
    },
  };

  private readonly orchestration: Question = {
    applies: () => this.isOwn && (this.errand.orchestration?.sls === undefined || this.isSlsDoubted),
    summary: () => this.sls,
    ask: async (frame) => {
      const known = (await this.errand.known()).map((sls) => ({ label: plain(sls), value: sls }));
      this.sls = await pickOrType(frame, "Which orchestration?", known, this.sls, {
        label: "Another, by its name on the master…",
        prompt: "Its SLS name.",
        check: (text) => (text ? undefined : "Write it like orch.upgrade"),
      });
    },
  };

  /** An orchestration may choose the version itself. */
  private readonly expectedVersion: Question = {
    applies: () => this.isOwn,
    summary: () => this.to,
    ask: async (frame) => {
      const prompt =
        "The version that the hosts must end on, passed as pillar version. Leave it empty if any new one will do.";
      const check: Check = (text) => (text ? checkVersion(text) : undefined);
      this.to = (await input(frame, { title: "Which version?", prompt, value: this.to, check })) || undefined;
    },
  };

  private readonly version: Question = {
    applies: () => !this.isOwn,
    summary: () => this.to,
    ask: async (frame) => {
      const rows = (await this.versionsOnOffer())
        .toSorted((a, b) => Number(a.aboveMaster) - Number(b.aboveMaster))
        .map((each) => ({ label: plain(each.version), description: describe(each), value: each.version }));
      const none = "No host that answered is offered any.";
      this.to = await pickOrType(frame, "Which version?", rows, this.to, {
        label: "Another version…",
        prompt: `${rows.length > 0 ? "" : `${none} `}The version to upgrade to.`,
        check: checkVersion,
      });
    },
  };

  private readonly change: Question = {
    ask: async (frame) => {
      const active = CHANGES.find(({ isApplying }) => isApplying === this.isApplying);
      this.isApplying = (await pick(frame, { title: "Change anything first?", items: CHANGES, active })).isApplying;
      if (!this.isApplying) this.options = { ...this.options, apply: undefined };
    },
  };

  private readonly apply: Question = {
    applies: () => this.isApplying,
    summary: () => this.options.apply,
    ask: async (frame) => {
      const prompt = "Its name on the master, or several with commas between them.";
      const check: Check = (text) => (text ? undefined : "Write it like salt.minion");
      const apply = await input(frame, { title: "Which SLS?", prompt, value: this.options.apply, check });
      this.options = { ...this.options, apply };
    },
  };

  private readonly need: Question = {
    ask: async (frame) => {
      const active = NEEDS.find(({ ifNeeded }) => "ifNeeded" in this.options && ifNeeded === this.options.ifNeeded);
      const { ifNeeded } = await pick(frame, { title: "Which of them should reboot?", items: NEEDS, active });
      this.options = { ...this.options, ifNeeded };
    },
  };

  private readonly tuning: Question = {
    applies: () => this.atFault !== undefined,
    ask: (frame) =>
      changeOptions(
        frame,
        { ...this.options, action: this.errand.action, orchestration: this.isOwn ? this.sls : undefined },
        (change) => Object.assign(this.options, change),
        this.atFault,
      ),
  };

  private async selection(): Promise<Selection> {
    await this.connection.save();
    return { connection: this.connection.name, ...this.target };
  }

  /** The hosts are not asked again just because the user went back and forth. */
  private async versionsOnOffer(): Promise<readonly OfferedVersion[]> {
    const selection = await this.selection();
    const key = JSON.stringify(selection);
    if (this.offered?.selection === key && Date.now() - this.offered.at < OFFERS_FRESH_MS) return this.offered.versions;
    const title = "Asking the hosts for versions";
    const versions = await lookUp(this.place, title, (around) => offeredVersions(selection, around), true);
    this.offered = { selection: key, at: Date.now(), versions };
    return versions;
  }
}

/** A list whose last row leads to a box, for what isn't listed. With nothing to list, only the box. */
async function pickOrType(
  frame: Frame,
  title: string,
  rows: readonly { readonly label: string; readonly value: string }[],
  earlier: string | undefined,
  { label, prompt, check }: { readonly label: string; readonly prompt: string; readonly check: Check },
): Promise<string> {
  const box = { title, prompt, check, value: earlier };
  if (rows.length === 0) return input(frame, box);
  const other = { label, value: undefined };
  const active = earlier === undefined ? undefined : (rows.find(({ value }) => value === earlier) ?? other);
  for (;;) {
    const { value } = await pick(frame, { title, items: [...rows, other], active });
    const answer = value ?? (await unlessLeft(input({ trail: frame.trail, canGoBack: true }, box)));
    if (answer !== undefined) return answer;
  }
}

function checkVersion(text: string): string | undefined {
  return isVersion(text) ? undefined : "Write it like 3008.4";
}

function describe({ offeredTo, runningOn, aboveMaster }: OfferedVersion): string {
  const facts = [
    `offered to ${counted(offeredTo, "host")}`,
    runningOn > 0 && `running on ${runningOn}`,
    aboveMaster && "above the master's version",
  ];
  return facts.filter(Boolean).join(", ");
}
