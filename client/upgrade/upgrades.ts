import { dirname } from "node:path";
import { Disposable, type ExtensionContext, StatusBarAlignment, type Uri, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { OrchestrationsRequest } from "../../server/lsp/session/protocol.ts";
import { findRun, listConnections, listRuns } from "../../upgrade/index.ts";
import type { Action, UpgradeRequest } from "../../upgrade/model/request.ts";
import type { RunSummary } from "../../upgrade/model/run.ts";
import { answer, plain } from "../views/messages.ts";
import { ReadOnlyDocuments } from "../views/read-only.ts";
import { settingsFileOf } from "./connection-file.ts";
import { DRIVEN_RUNS } from "./driven-runs.ts";
import { Interview } from "./interview.ts";
import { Passwords } from "./passwords.ts";
import { type Errand, UpgradeQuestions } from "./questions.ts";
import { rowOf } from "./run-list.ts";
import { addressOf, progressOf, titleOf } from "./run-state.ts";
import { type Desk, RunView } from "./run-view.ts";
import type { Place } from "./surroundings.ts";

const DOING: Readonly<Record<Action, string>> = { upgrade: "Upgrading", restart: "Restarting", reboot: "Rebooting" };

/** The commands for a fleet, and the runs that this window shows or drives. */
export class Upgrades implements Desk {
  readonly logs = new ReadOnlyDocuments("belay-log");
  private readonly views = new Set<RunView>();
  /** Those that were left before there was a plan, by their `belay.yaml` and command. */
  private readonly interviews = new Map<string, Interview>();
  private readonly passwords: Passwords;
  private readonly progress = window.createStatusBarItem("belay.upgrade", StatusBarAlignment.Left);

  constructor(
    private readonly context: ExtensionContext,
    private readonly client: LanguageClient,
  ) {
    this.passwords = new Passwords(context.secrets);
    this.progress.name = "Belay Runs";
    this.progress.command = "belay.showRuns";
    context.subscriptions.push(Disposable.from(this.logs, this.progress));
  }

  async run(action: Action): Promise<void> {
    await this.interview(await this.place(), { action });
  }

  async runOrchestration(uri = window.activeTextEditor?.document.uri): Promise<void> {
    const own = (await this.orchestrations()).find((each) => each.uri.fsPath === uri?.fsPath);
    await this.interview(await this.place(uri), { orchestration: { sls: own?.sls } }, own?.uri);
  }

  async showRuns(): Promise<void> {
    const items = listRuns().map(rowOf);
    if (items.length === 0) return void window.showInformationMessage("Belay has made no run on this machine yet.");
    const placeHolder = "Search by target, version, outcome, connection or date";
    const options = { title: "Runs", placeHolder, matchOnDescription: true, matchOnDetail: true };
    await this.reveal((await answer(window.showQuickPick(items, options))).summary);
  }

  async forgetPassword(): Promise<void> {
    const items = listConnections(await this.place())
      .filter((connection) => connection.via === "api")
      .map((login) => ({ label: plain(login.name), description: plain(addressOf(login)), login }));
    if (items.length === 0) throw new Error("No connection here uses a password.");
    await this.passwords.forget((await answer(window.showQuickPick(items, { title: "Forget the password of" }))).login);
  }

  /** Offers the runs that this workspace was driving when its window closed. */
  async offerInterrupted(ids: readonly string[]): Promise<void> {
    const interrupted = ids.flatMap((id) => findRun(id) ?? []).filter(({ state }) => state !== "finished");
    this.remember();
    await Promise.all(
      interrupted.map(async (summary) => {
        const canResume = summary.state === "resumable" && summary.canGoOn;
        const sentence = `"${titleOf(summary.plan)}" ${summary.state === "running" ? "is still running" : "was interrupted"}.`;
        const choice = await answer(
          window.showWarningMessage(plain(sentence), ...(canResume ? ["Resume"] : []), "Show"),
        );
        const view = await this.reveal(summary);
        if (choice === "Resume") await view.resume();
      }),
    );
  }

  changed(view: RunView): void {
    if (view.isShown || view.isDriving) this.views.add(view);
    else this.views.delete(view);
    this.remember();
    const counts = this.driving.map(({ state }) => {
      const { done, total } = progressOf(state);
      return `${DOING[state.plan.request.action ?? "upgrade"]} ${done}/${total}`;
    });
    this.progress.text = `$(sync~spin) ${counts.join(", ")}`;
    if (counts.length > 0) this.progress.show();
    else this.progress.hide();
  }

  private get driving(): RunView[] {
    return [...this.views].filter(({ isDriving }) => isDriving);
  }

  private remember(): void {
    const { workspaceState } = this.context;
    const ids = this.driving.map(({ state }) => state.plan.run);
    if (String(workspaceState.get(DRIVEN_RUNS, [])) !== String(ids)) void workspaceState.update(DRIVEN_RUNS, ids);
  }

  private async reveal(summary: RunSummary): Promise<RunView> {
    const view =
      [...this.views].find(({ state }) => state.plan.run === summary.plan.run) ??
      RunView.ofJournal(this, await this.place(), summary);
    view.reveal();
    return view;
  }

  /** `file` is the one that the command was given in. */
  private async interview(place: Place, kind: Pick<Errand, "action" | "orchestration">, file?: Uri): Promise<void> {
    const { orchestration } = kind;
    const key = JSON.stringify([settingsFileOf(place.folder).uri.fsPath, kind, file?.fsPath]);
    const errand: Errand = {
      ...kind,
      known: async () => [...new Set((await this.orchestrations()).map(({ sls }) => sls))],
      plan: (request) => this.plan(place, request, request.orchestration === orchestration?.sls ? file : undefined),
    };
    const interview = this.interviews.get(key) ?? new Interview(new UpgradeQuestions(place, errand));
    this.interviews.delete(key);
    try {
      await interview.run();
    } catch (error) {
      this.interviews.set(key, interview);
      throw error;
    }
  }

  private async plan(place: Place, request: UpgradeRequest, file: Uri | undefined): Promise<void> {
    const known = request.orchestration === undefined ? [] : await this.orchestrations();
    const uri = file ?? known.find(({ sls }) => sls === request.orchestration)?.uri;
    await RunView.plan(this, { ...place, document: uri && (await workspace.openTextDocument(uri)) }, request);
  }

  private async orchestrations(): Promise<{ readonly sls: string; readonly uri: Uri }[]> {
    const known = await this.client.sendRequest(OrchestrationsRequest);
    return known.map(({ sls, uri }) => ({ sls, uri: this.client.protocol2CodeConverter.asUri(uri) }));
  }

  /** Only the workspace is trusted, so a file from elsewhere doesn't get to choose `belay.yaml`. */
  private async place(uri = window.activeTextEditor?.document.uri): Promise<Place> {
    const { context, passwords } = this;
    if (uri?.scheme === "file" && workspace.getWorkspaceFolder(uri))
      return { context, passwords, folder: dirname(uri.fsPath) };
    const folders = workspace.workspaceFolders ?? [];
    const chosen = folders.length > 1 ? await answer(window.showWorkspaceFolderPick()) : folders[0];
    return { context, passwords, folder: (chosen?.uri ?? context.globalStorageUri).fsPath };
  }
}
