/** The key under which a workspace keeps the ids of the runs that it is driving, to offer them after a closed window. */
export const DRIVEN_RUNS = "drivenRuns";
