import { isDeepStrictEqual } from "node:util";
import { ViewColumn, window } from "vscode";
import { counted, printable } from "../../server/base/text/words.ts";
import { retryOf } from "../../upgrade/history/again.ts";
import { findRun, hostLog, listConnections, readRun, resume } from "../../upgrade/index.ts";
import type { NamedConnection } from "../../upgrade/model/connection.ts";
import type { UpgradeEvent } from "../../upgrade/model/events.ts";
import { succeeded, tally } from "../../upgrade/model/report.ts";
import type { Options, UpgradeRequest } from "../../upgrade/model/request.ts";
import type { Prepared, Run, RunSummary } from "../../upgrade/model/run.ts";
import { answer, plain } from "../views/messages.ts";
import { type Actions, Panel } from "../views/panel.ts";
import type { ReadOnlyDocuments } from "../views/read-only.ts";
import { OPTIONS } from "./option-table.ts";
import { changeOptions } from "./options.ts";
import { upgradePage } from "./page.ts";
import { makePlan, type Planned, planWithOptions } from "./planning.ts";
import { rescueHosts } from "./rescue.ts";
import {
  addressOf,
  byId,
  changesOn,
  hostsToRescue,
  type RunState,
  stateOfJournal,
  stateOfPlan,
  titleOf,
} from "./run-state.ts";
import { lookUp, type Place } from "./surroundings.ts";
import { inEditorWords, withWordedErrors } from "./wording.ts";

const REDRAW_MS = 200;
const JOURNAL_POLL_MS = 2000;

/** What the views of all runs share. */
export interface Desk {
  readonly logs: ReadOnlyDocuments;
  /** Called whenever a view's state has changed. */
  changed(view: RunView): void;
}

/** One run, from its plan to its report. Closing the panel leaves a run going. */
export class RunView {
  private panel: Panel | undefined;
  private prepared: Prepared | undefined;
  private run: Run | undefined;
  /** The plan that Retry made. */
  private successor: RunView | undefined;
  private redraw: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;

  private constructor(
    private readonly desk: Desk,
    private readonly place: Place,
    readonly state: RunState,
  ) {}

  /** Makes a plan from the answers to an interview, and shows it. */
  static async plan(desk: Desk, place: Place, request: UpgradeRequest): Promise<void> {
    RunView.ofPlan(desk, place, await makePlan(place, request, true));
  }

  private static ofPlan(desk: Desk, place: Place, planned: Planned): RunView {
    const view = new RunView(desk, place, stateOfPlan(planned.prepared.plan));
    view.adopt(planned);
    view.reveal();
    return view;
  }

  static ofJournal(desk: Desk, place: Place, summary: RunSummary): RunView {
    return new RunView(desk, place, stateOfJournal(summary));
  }

  get isDriving(): boolean {
    return this.run !== undefined;
  }

  get isShown(): boolean {
    return this.panel !== undefined;
  }

  reveal(): void {
    if (!this.panel) {
      const { extensionUri } = this.place.context;
      const actions: Actions = Object.fromEntries(
        Object.entries(this.actions).map(([name, act]) => [
          name,
          (value: string) => withWordedErrors(() => act(value)),
        ]),
      );
      this.panel = new Panel({ extensionUri, kind: "upgrade", column: ViewColumn.Active, actions });
      this.panel.onDidClose(() => {
        this.panel = undefined;
        this.update({});
      });
    }
    this.panel.reveal();
    this.update({});
  }

  async resume(): Promise<void> {
    const run = await this.alone(async () => {
      this.readJournal();
      if (this.state.stage !== "resumable") return undefined;
      const onEvent = (event: UpgradeEvent): void => this.take(event);
      const { folder, passwords } = this.place;
      this.update({ activity: "Connecting." });
      return await passwords
        .use((asking) => resume(this.state.plan.run, { ...asking, folder, onEvent }))
        .finally(() => this.update({ activity: undefined }));
    });
    if (run) await this.drive(run);
  }

  private readonly actions: Actions = {
    start: () => this.start(),
    cancel: () => this.panel?.close(),
    options: () =>
      this.alone(async () => {
        await changeOptions({}, this.request, (change) => this.change(change));
        await this.planAgain();
      }),
    replan: () => this.alone(() => this.planAgain()),
    discard: () => this.state.isBusy || this.update({ changed: undefined }),
    movePin: () =>
      this.alone(async () => {
        this.change({ movePin: true });
        await this.planAgain();
      }),
    stop: () => {
      if (!this.run) return;
      this.update({ stage: "stopping" });
      this.run.stop();
    },
    resume: () => this.resume(),
    retry: () => this.alone(() => this.retry()),
    rescue: () => this.alone(() => this.rescue()),
    fold: (table) => {
      const unfolded = new Set(this.state.unfolded);
      if (!unfolded.delete(table)) unfolded.add(table);
      this.update({ unfolded });
    },
    log: (host) => this.showLog(host),
  };

  /** One button's work at a time. The page is drawn a moment later, so a click can still come from the old one. */
  private async alone<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.state.isBusy || this.isDriving) return undefined;
    this.update({ isBusy: true });
    try {
      return await work();
    } finally {
      this.update({ isBusy: false });
    }
  }

  private get request(): UpgradeRequest {
    return this.state.changed ?? this.state.plan.request;
  }

  private change(change: Options): void {
    const changed = { ...this.request, ...change };
    const differs = OPTIONS.some(({ key }) => !isDeepStrictEqual(changed[key], this.state.plan.request[key]));
    this.update({ changed: differs ? changed : undefined });
  }

  private async planAgain(): Promise<void> {
    if (this.state.stage !== "plan") return;
    this.adopt(await planWithOptions(this.place, this.request, (change) => this.change(change)));
  }

  private adopt(planned: Planned): void {
    planned.onEvent = (event) => this.take(event);
    this.prepared = planned.prepared;
    this.update(stateOfPlan(planned.prepared.plan));
  }

  private async start(): Promise<void> {
    const run = await this.alone(async () => {
      const { plan, changed, stage } = this.state;
      if (changed || stage !== "plan") return undefined;
      const force = plan.objections.length > 0;
      const detail = plan.objections.map((each) => printable(inEditorWords(each))).join("\n\n");
      if (force)
        await answer(window.showWarningMessage("Run it in spite of this?", { modal: true, detail }, "Run anyway"));
      return this.prepared?.start({ force });
    });
    if (run) await this.drive(run);
  }

  private async retry(): Promise<void> {
    if (this.successor?.isShown) return this.successor.reveal();
    const { run, request, connection } = this.state.plan;
    const again = retryOf(readRun(run), {}, Date.now());
    // The run may come from another folder, where the same name means another master.
    const isSame = (each: NamedConnection): boolean =>
      each.name === connection.name && addressOf(each) === addressOf(connection);
    if (request.connection !== undefined && !listConnections(this.place).some(isSame)) {
      throw new Error(
        `This run's connection, ${connection.name} (${addressOf(connection)}), is not in belay.yaml here.`,
      );
    }
    this.successor = RunView.ofPlan(this.desk, this.place, await planWithOptions(this.place, again));
  }

  private async rescue(): Promise<void> {
    const hosts = hostsToRescue(this.state);
    const { plan, rescue: earlier = [] } = this.state;
    if (hosts.length === 0 || earlier === "running") return;
    let rescue = earlier;
    try {
      const ends = await rescueHosts(this.place, plan, hosts, () => this.update({ rescue: "running" }));
      rescue = [...earlier.filter(({ id }) => !hosts.includes(id)), ...ends];
      const count = ends.filter(({ outcome }) => outcome === "rescued").length;
      const show = count === hosts.length ? window.showInformationMessage : window.showWarningMessage;
      void show(`Rescued ${count} of ${counted(hosts.length, "host")}.`, "Show").then(
        (choice) => choice && this.reveal(),
      );
    } finally {
      this.update({ rescue });
    }
  }

  private async drive(run: Run): Promise<void> {
    this.run = run;
    this.update({ stage: "running", halted: null });
    try {
      const report = await run.report;
      const show = succeeded(report) ? window.showInformationMessage : window.showWarningMessage;
      const trouble = inEditorWords(report.halted ?? report.incomplete?.reason ?? "");
      const sentence = `${titleOf(this.state.plan)}: ${tally(report.hosts)}. ${trouble}`;
      void show(plain(sentence), "Show").then((choice) => choice && this.reveal());
    } finally {
      this.update({ stage: "finished", waves: run.waves(), hosts: byId(run.hosts()) });
      this.run = undefined;
      this.readJournal();
    }
  }

  private take(event: UpgradeEvent): void {
    this.update(changesOn(event, this.state));
  }

  private readJournal(): void {
    const summary = findRun(this.state.plan.run);
    this.update(summary ? stateOfJournal(summary) : {});
  }

  private update(changes: Partial<RunState>): void {
    Object.assign(this.state, changes);
    this.redraw ??= setTimeout(() => this.draw(), REDRAW_MS);
  }

  private draw(): void {
    this.redraw = undefined;
    if (this.run) Object.assign(this.state, { waves: this.run.waves(), hosts: byId(this.run.hosts()) });
    this.panel?.show(titleOf(this.state.plan), upgradePage(this.state));
    this.desk.changed(this);
    clearTimeout(this.poll);
    // A terminal can take up any run that is not finished.
    const mayChange = ["elsewhere", "resumable", "halted"].includes(this.state.stage) && !this.state.isBusy;
    if (this.panel && mayChange)
      this.poll = setTimeout(() => this.state.isBusy || this.run || this.readJournal(), JOURNAL_POLL_MS);
  }

  private async showLog(host: string): Promise<void> {
    const { run } = this.state.plan;
    const text = await lookUp(this.place, "Fetching the log", (surroundings) => hostLog(run, host, surroundings));
    const document = await this.desk.logs.write(`${encodeURIComponent(host)}.log`, run, text);
    await window.showTextDocument(document, ViewColumn.Beside);
  }
}
