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
  ["H@web1", "compound", "no kind of test"],

  ["( G@os:Debian or G@os:Ubuntu ) and web*", "compound"],
  ["web* not db*", "compound"],
  ["not db* and not ( mail* )", "compound"],
  ["E@(web|db)\\d", "compound"],
  ["G%@os%Debian", "compound"],
  ["web1,db1", "list"],
  ["(web|db)1", "pcre"],
];
