/** Salt's two ways of compiling and ordering a run. */
export type Series = "3006" | "3008";
