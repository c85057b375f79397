import { ViewColumn, window } from "vscode";
import { counted, printable } from "../../server/base/text/words.ts";
import { hostLog, listConnections, listRuns, prepare, resume } from "../../upgrade/index.ts";
import type { NamedConnection } from "../../upgrade/model/connection.ts";
import type { UpgradeEvent } from "../../upgrade/model/events.ts";
import { succeeded, tally } from "../../upgrade/model/report.ts";
import type { UpgradeRequest } from "../../upgrade/model/request.ts";
import type { Prepared, Run, RunSummary } from "../../upgrade/model/run.ts";
import { answer, plain } from "../messages.ts";
import { type Actions, Panel } from "../views/panel.ts";
import type { ReadOnlyDocuments } from "../views/read-only.ts";
import { changeOptions } from "./options.ts";
import { upgradePage } from "./page.ts";
import { rescueHosts } from "./rescue.ts";
import {
  addressOf,
  byId,
  failedHosts,
  hostsToRescue,
  type RunState,
  stateOfJournal,
  stateOfPlan,
  titleOf,
} from "./run-state.ts";
import { lookUp, type Place, surroundingsAt } from "./surroundings.ts";

const REDRAW_MS = 200;
const JOURNAL_POLL_MS = 2000;

/** What the views of all runs share. */
export interface Desk {
  readonly logs: ReadOnlyDocuments;
  /** Called whenever a view's state has changed. */
  changed(view: RunView): void;
}

/** One upgrade, from its plan to its report. Closing the panel leaves a run going. */
export class RunView {
  private panel: Panel | undefined;
  private prepared: Prepared | undefined;
  private run: Run | undefined;
  private redraw: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;

  private constructor(
    private readonly desk: Desk,
    private readonly place: Place,
    readonly state: RunState,
    /** What was asked for, if that was in this window. */
    private readonly request?: UpgradeRequest,
  ) {}

  /** Runs preflight, which changes nothing, and shows the plan. */
  static async plan(desk: Desk, place: Place, request: UpgradeRequest): Promise<void> {
    let view: RunView | undefined;
    const prepared = await lookUp(place, "Planning", (surroundings) =>
      prepare(request, {
        ...surroundings,
        onEvent: (event) => (view ? view.take(event) : surroundings.onEvent?.(event)),
      }),
    );
    view = new RunView(desk, place, stateOfPlan(prepared.plan), request);
    view.prepared = prepared;
    view.reveal();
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
      this.panel = new Panel({ extensionUri, kind: "upgrade", column: ViewColumn.Active, actions: this.actions });
      this.panel.onDidClose(() => {
        this.panel = undefined;
        this.update({});
      });
    }
    this.panel.reveal();
    this.update({});
  }

  async resume(): Promise<void> {
    if (this.state.stage !== "resumable" || this.state.rescue === "running") return;
    await this.drive(() =>
      resume(this.state.plan.run, { ...surroundingsAt(this.place), onEvent: (event) => this.take(event) }),
    );
  }

  private readonly actions: Actions = {
    start: () => this.start(),
    cancel: () => this.panel?.close(),
    options: async () => {
      await RunView.plan(this.desk, this.place, await changeOptions(this.state.plan.request));
      if (this.state.stage === "plan") this.panel?.close();
    },
    stop: () => {
      if (!this.run) return;
      this.run.stop();
      this.update({ stage: "stopping" });
    },
    resume: () => this.resume(),
    retry: () => this.retry(),
    rescue: () => this.rescue(),
    log: (host) => this.showLog(host),
  };

  private async start(): Promise<void> {
    const { objections } = this.state.plan;
    if (objections.length > 0) {
      const detail = objections.map(printable).join("\n\n");
      await answer(window.showWarningMessage("Run it in spite of this?", { modal: true, detail }, "Run anyway"));
    }
    const { prepared } = this;
    this.prepared = undefined;
    if (prepared) await this.drive(async () => prepared.start({ force: objections.length > 0 }));
  }

  private async retry(): Promise<void> {
    const { request, connection } = this.state.plan;
    if (!this.request && request.orchestration) {
      throw new Error("The journal doesn't keep an orchestration's pillar, so start this one again as you did before.");
    }
    // The run may come from another folder, where the same name means another master.
    const isSame = (each: NamedConnection): boolean =>
      each.name === connection.name && addressOf(each) === addressOf(connection);
    if (request.connection !== undefined && !listConnections(this.place).some(isSame)) {
      throw new Error(
        `This run's connection, ${connection.name} (${addressOf(connection)}), is not in belay.yaml here.`,
      );
    }
    const failed = { target: failedHosts(this.state), targetType: undefined, canaryTarget: undefined };
    await RunView.plan(this.desk, this.place, { ...request, ...failed });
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

  private async drive(begin: () => Promise<Run>): Promise<void> {
    this.update({ stage: "running", halted: null });
    try {
      this.run = await begin();
      this.update({});
      const report = await this.run.report;
      const show = succeeded(report) ? window.showInformationMessage : window.showWarningMessage;
      const sentence = `${titleOf(this.state.plan)}: ${tally(report.hosts)}. ${report.halted ?? report.incomplete?.reason ?? ""}`;
      void show(plain(sentence), "Show").then((choice) => choice && this.reveal());
    } finally {
      this.run = undefined;
      this.readJournal();
    }
  }

  private take(event: UpgradeEvent): void {
    if (event.type === "progress") this.update({ activity: event.message });
    else if (event.type === "halted") this.update({ halted: event.reason });
    // Salt announces a step by what it does and not by its id, so that can't be matched to a row.
    else if (event.type === "step" && event.state === "started") this.update({ activity: `Running ${event.step}.` });
    else if (event.type === "step") this.update({ steps: new Map(this.state.steps).set(event.step, event) });
    else this.update({});
  }

  private readJournal(): void {
    const summary = listRuns().find(({ plan }) => plan.run === this.state.plan.run);
    this.update(summary ? { ...stateOfJournal(summary), steps: this.state.steps } : { stage: "finished" });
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
    if (this.panel && this.state.stage === "elsewhere")
      this.poll = setTimeout(() => this.readJournal(), JOURNAL_POLL_MS);
  }

  private async showLog(host: string): Promise<void> {
    const { run } = this.state.plan;
    const text = await lookUp(this.place, "Fetching the log", (surroundings) => hostLog(run, host, surroundings));
    const document = await this.desk.logs.write(`${encodeURIComponent(host)}.log`, run, text);
    await window.showTextDocument(document, ViewColumn.Beside);
  }
}
