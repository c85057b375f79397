/** Belay could not do its job. The message is one plain sentence for stderr, and the exit status is 2. */
export class Failure extends Error {}
