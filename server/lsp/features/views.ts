import { filesToCheck } from "../../analysis/analyzer.ts";
import { allRules } from "../../analysis/rules/index.ts";
import { pathBelow } from "../../base/workspace/paths.ts";
import { Releases } from "../../salt/editor/views/releases.ts";
import { renderedFile } from "../../salt/editor/views/rendered-file.ts";
import { runPicture } from "../../salt/editor/views/run-picture.ts";
import { orchestrationName, treeSummary } from "../../salt/editor/views/tree-summary.ts";
import { deliveriesOf } from "../../salt/tree/delivered.ts";
import type { Feature } from "../session/feature.ts";
import {
  CheckedRequest,
  FilesChangedNotification,
  IsDeliveredRequest,
  OrchestrationsRequest,
  type OwnCapabilities,
  RenderedRequest,
  RulesRequest,
  RunOrderRequest,
  TreeRequest,
} from "../session/protocol.ts";

/** Belay's own requests, which feed the extension's views. */
export const views: Feature = {
  capabilities: {},

  register(connection, session) {
    const { belayCommands }: OwnCapabilities = session.client.experimental ?? {};
    let releases = new Releases(session.workspace);
    session.onChange((path) => {
      if (releases.base === session.workspace) releases.changed(path);
      else releases = new Releases(session.workspace);
      if (belayCommands && path === undefined) void connection.sendNotification(FilesChangedNotification);
    });

    connection.onRequest(RulesRequest, () => allRules.map(({ id, severity, summary }) => ({ id, severity, summary })));
    connection.onRequest(CheckedRequest, (token) => session.checks.settled(token));

    connection.onRequest(OrchestrationsRequest, () => {
      const { workspace, documents } = session;
      return filesToCheck(workspace, [...workspace.options.folders, ...documents.paths]).flatMap((path) => {
        const sls = orchestrationName(workspace, path);
        return sls === undefined ? [] : { sls, uri: session.uriOf(path) };
      });
    });

    connection.onRequest(
      TreeRequest,
      session.inTurns(({ uri }) => {
        const file = session.file(uri);
        return file ? treeSummary(session.workspace, file.path) : null;
      }),
    );

    connection.onRequest(
      IsDeliveredRequest,
      session.inTurns(({ uri }) => {
        const path = session.pathOf(uri);
        const isOpen = session.workspace.options.folders.some((folder) => path && pathBelow(folder, path));
        return path !== undefined && isOpen && deliveriesOf(session.workspace, path).length > 0;
      }),
    );

    connection.onRequest(
      RunOrderRequest,
      session.inTurns(({ uri, ...choice }) => {
        const file = session.file(uri);
        if (!file) return null;
        const picture = runPicture(releases, file.path, choice);
        if (!picture) return null;
        return { ...picture, steps: picture.steps.map((step) => ({ ...step, at: session.location(step.at) })) };
      }),
    );

    connection.onRequest(
      RenderedRequest,
      session.inTurns(({ uri, ...choice }) => {
        const file = session.file(uri);
        return (file && renderedFile(session.workspace, file.path, choice)) ?? null;
      }),
    );
  },
};
