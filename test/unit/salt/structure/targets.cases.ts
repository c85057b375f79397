/** Targets that are all meant for the Debian minion web1, each with its matcher and any words of its finding. */
export const TARGETS: [string, string, string?][] = [
  ["os:Debian", "grains", 'Did you mean "grain"'],
  ["web1", "hostname", "no matcher"],
  ["(G@os:Debian or G@os:Ubuntu)", "compound", "Put a space"],
  ["web* G@os:Debian", "compound", "Nothing joins"],
  ["web* AND G@os:Debian", "compound", "in lower case"],
  ["and web*", "compound", "no test before it"],
  ["web* or", "compound", "unfinished"],
  ["( web* or db*", "compound", "don't pair"],
  ["os:Debian", "compound", 'Write "G@os:Debian"'],
  ["web1,db1", "compound", 'Write "L@web1,db1"'],
  ["H@web1", "compound", "no kind of test"],

  ["( G@os:Debian or G@os:Ubuntu ) and web*", "compound"],
  ["web* not db*", "compound"],
  ["not db* and not ( mail* )", "compound"],
  ["E@(web|db)\\d", "compound"],
  ["G%@os%Debian", "compound"],
  ["web1,db1", "list"],
  ["(web|db)1", "pcre"],
];

/** Top files, each with any words of its finding. */
export const TOP_SHAPES: [string, string?][] = [
  ["base:\n  '*': web\n", "must hold a list"],
  ["base:\n  '*': [web]\n  'db*':\n    # - db\n", "Remove it"],
  ["base:\n  'db*':\n  '*': [web]\n", "Remove it"],
  ["base:\n  '*': [web]\ndev:\n", "must hold targets"],
  ["'*': [web]\n", "under an environment"],

  ["base:\n  '*': [web]\n  'db*': []\n"],
  ["base:\n  '*': [web]\ndev: {}\n"],
  ["base:\n  '*':\n{% if grains.kernel == 'Linux' %}\n    - web\n{% endif %}\n"],
];
