import type { Script } from "../../syntax/commands/read.ts";
import { pathKey } from "../../syntax/commands/words/paths.ts";
import type { Catalog, Resource } from "../evaluate/catalog.ts";
import type { Project } from "../project/project.ts";

/** `puppet:///` with no host is the server that compiled the catalog. */
export const OWN_SERVER = "puppet:///";
const MODULE_SOURCE = /^puppet:\/\/[^/]*\/modules\/(.+)/;
const DELIVERING_TYPES = ["file", "archive", "remote_file"];

/** The files that a run puts on its host. */
export class HostFiles {
  private byPath: Map<string, Resource> | undefined;

  constructor(
    private readonly catalog: Catalog,
    private readonly project: Project,
  ) {}

  /** Its `content`, or the file of a module that its `source` names. */
  contentOf(resource: Resource): Script | undefined {
    const text = resource.text("content");
    if (text !== undefined) return { text };
    const name = MODULE_SOURCE.exec(resource.texts("source")[0] ?? "")?.[1];
    const file = name === undefined ? undefined : this.project.moduleFile("files", name);
    return file && { text: file.text, path: file.path };
  }

  scriptAt(path: string): Script | undefined {
    const resource = this.at(path);
    return resource && this.contentOf(resource);
  }

  sourceOf(path: string): string | undefined {
    return this.at(path)?.texts("source")[0];
  }

  private at(path: string): Resource | undefined {
    this.byPath ??= new Map(
      this.catalog.resources
        .filter(({ type }) => DELIVERING_TYPES.includes(type))
        .map((resource) => [pathKey(resource.text("path") ?? resource.subject), resource]),
    );
    return this.byPath.get(pathKey(path));
  }
}
