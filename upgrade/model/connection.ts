export interface LocalConnection {
  readonly via: "local";
  readonly sudo?: boolean;
  readonly configDir?: string;
}

export interface SshConnection {
  readonly via: "ssh";
  readonly host: string;
  readonly user?: string;
  readonly port?: number;
  readonly sudo?: boolean;
  readonly configDir?: string;
}

export interface ApiConnection {
  readonly via: "api";
  readonly url: string;
  readonly user: string;
  readonly eauth?: string;
  readonly caFile?: string;
}

export interface AnsibleConnection {
  readonly via: "ansible";
  readonly inventory?: string;
  /** Where Ansible runs, and so which ansible.cfg it reads: the folder of belay.yaml. */
  readonly folder: string;
  readonly become?: boolean;
  readonly forks?: number;
  /** For playbooks: what prints the version that runs on a host, and whose gates apply. */
  readonly versionCommand?: string;
  readonly product?: string;
}

export type SaltConnection = LocalConnection | SshConnection | ApiConnection;

/** One entry of `connections` in belay.yaml. */
export type Connection = SaltConnection | AnsibleConnection;

/** A connection with its name, and with absolute paths. */
export type NamedConnection = Connection & { readonly name: string };
