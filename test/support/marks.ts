const MARK = /\s+# (error|warning|info)(?: (\w+\/[\w-]+))?:(?: (.*?))?(?=\s+# (?:error|warning|info)\b|$)/g;

/**
 * Takes the marks out of annotated texts. A trailing `# error: some words` expects a finding on its line whose message
 * holds those words. `# error salt/syntax: …` also names its rule, and a line may have several.
 */
export function readMarks(annotated: Record<string, string>) {
  const marks = [];
  const files: Record<string, string> = {};
  for (const path of Object.keys(annotated).sort()) {
    const lines = annotated[path].split("\n");
    for (const [index, line] of lines.entries())
      for (const [, severity, rule, words = ""] of line.matchAll(MARK))
        marks.push({ path, line: index + 1, severity, rule, words });
    files[path] = lines.map((line) => line.replace(MARK, "")).join("\n");
  }
  return { files: { ...annotated, ...files }, marks };
}
