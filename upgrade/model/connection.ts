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

/** One entry of `connections` in belay.yaml. */
export type Connection = LocalConnection | SshConnection | ApiConnection;

/** A connection with its name, and with absolute paths. */
export type NamedConnection = Connection & { readonly name: string };
