import { dirname } from "node:path";
import { Disposable, type ExtensionContext, StatusBarAlignment, type Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { OrchestrationsRequest } from "../../server/lsp/protocol.ts";
import { listRuns } from "../../upgrade/index.ts";
import { tally } from "../../upgrade/model/report.ts";
import type { RunSummary } from "../../upgrade/model/run.ts";
import { answer, plain } from "../messages.ts";
import { ReadOnlyDocuments } from "../views/read-only.ts";
import { chooseConnection, forgetChosenPassword } from "./connections.ts";
import { DRIVEN_RUNS } from "./driven-runs.ts";
import { askExpectedVersion, askIfOrchestration, askOfferedVersion, askOrchestration, askTarget } from "./questions.ts";
import { progressOf, titleOf } from "./run-state.ts";
import { type Desk, RunView } from "./run-view.ts";
import type { Place } from "./surroundings.ts";

/** The upgrade commands, and the runs that this window shows or drives. */
export class Upgrades implements Desk {
  readonly logs = new ReadOnlyDocuments("belay-log");
  private readonly views = new Map<string, RunView>();
  private readonly progress = window.createStatusBarItem("belay.upgrade", StatusBarAlignment.Left);

  constructor(
    private readonly context: ExtensionContext,
    private readonly client: LanguageClient,
  ) {
    this.progress.name = "Belay Upgrade";
    this.progress.command = "belay.showRuns";
    context.subscriptions.push(Disposable.from(this.logs, this.progress));
  }

  async runUpgrade(): Promise<void> {
    const place = await this.place();
    const selection = { connection: await chooseConnection(place), ...(await askTarget()) };
    const what = (await askIfOrchestration())
      ? { orchestration: await this.orchestrationAt(undefined), to: await askExpectedVersion() }
      : { to: await askOfferedVersion(place, selection) };
    await RunView.plan(this, place, { ...selection, ...what });
  }

  async runOrchestration(uri = window.activeTextEditor?.document.uri): Promise<void> {
    const place = await this.place(uri);
    const orchestration = await this.orchestrationAt(uri);
    const selection = { connection: await chooseConnection(place), ...(await askTarget()) };
    await RunView.plan(this, place, { ...selection, orchestration, to: await askExpectedVersion() });
  }

  async showRuns(): Promise<void> {
    const items = listRuns().map((summary) => ({
      label: plain(titleOf(summary.plan)),
      description: summary.state,
      detail: plain(
        [new Date(summary.startedAt).toLocaleString(), summary.plan.connection.name, tally(summary.hosts)].join(" · "),
      ),
      summary,
    }));
    if (items.length === 0) return void window.showInformationMessage("Belay has run no upgrade on this machine yet.");
    const { summary } = await answer(window.showQuickPick(items, { title: "Upgrade runs" }));
    await this.reveal(summary);
  }

  async forgetPassword(): Promise<void> {
    await forgetChosenPassword(await this.place());
  }

  /** Offers the runs that this workspace was driving when its window closed. */
  async offerInterrupted(ids: readonly string[]): Promise<void> {
    const interrupted = listRuns().filter(({ plan, state }) => ids.includes(plan.run) && state !== "finished");
    this.remember();
    await Promise.all(
      interrupted.map(async (summary) => {
        const canResume = summary.state === "resumable";
        const sentence = `"${titleOf(summary.plan)}" ${canResume ? "was interrupted" : "is still running"}.`;
        const choice = await answer(
          window.showWarningMessage(plain(sentence), ...(canResume ? ["Resume"] : []), "Show"),
        );
        const view = await this.reveal(summary);
        if (choice === "Resume") await view.resume();
      }),
    );
  }

  changed(view: RunView): void {
    const { run } = view.state.plan;
    if (view.isShown || view.isDriving) this.views.set(run, view);
    else this.views.delete(run);
    this.remember();
    const counts = this.driving.map(({ state }) => progressOf(state)).map(({ done, total }) => `${done}/${total}`);
    this.progress.text = `$(sync~spin) Upgrading ${counts.join(", ")}`;
    if (counts.length > 0) this.progress.show();
    else this.progress.hide();
  }

  private get driving(): RunView[] {
    return [...this.views.values()].filter(({ isDriving }) => isDriving);
  }

  private remember(): void {
    const { workspaceState } = this.context;
    const ids = this.driving.map(({ state }) => state.plan.run);
    if (String(workspaceState.get(DRIVEN_RUNS, [])) !== String(ids)) void workspaceState.update(DRIVEN_RUNS, ids);
  }

  private async reveal(summary: RunSummary): Promise<RunView> {
    const view = this.views.get(summary.plan.run) ?? RunView.ofJournal(this, await this.place(), summary);
    view.reveal();
    return view;
  }

  private async orchestrationAt(uri: Uri | undefined): Promise<string> {
    const known = await this.client.sendRequest(OrchestrationsRequest);
    const own = known.find((each) => this.client.protocol2CodeConverter.asUri(each.uri).fsPath === uri?.fsPath);
    return own?.sls ?? askOrchestration([...new Set(known.map(({ sls }) => sls))]);
  }

  /** Only the workspace is trusted, so a file from elsewhere doesn't get to choose `belay.yaml`. */
  private async place(uri = window.activeTextEditor?.document.uri): Promise<Place> {
    const { context } = this;
    if (uri?.scheme === "file" && workspace.getWorkspaceFolder(uri)) return { context, folder: dirname(uri.fsPath) };
    const folders = workspace.workspaceFolders ?? [];
    const chosen = folders.length > 1 ? await answer(window.showWorkspaceFolderPick()) : folders[0];
    return { context, folder: (chosen?.uri ?? context.globalStorageUri).fsPath };
  }
}
