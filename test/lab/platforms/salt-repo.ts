/** Where Salt's install guide has every rpm host keep its source. */
export const REPO_FILE = "/etc/yum.repos.d/salt.repo";

const MAJORS = ["3006", "3007", "3008", "3009", "3010"];
const SECTIONS = { "3006": "3006-lts", "3007": "3007-sts", "3008": "3008-lts", latest: "latest" };

/** That file's layout: a section for each major release, which excludes the others, and one for the latest. */
export function saltRepo(url: string, enabled: string, majors = Object.keys(SECTIONS)) {
  const section = (major: string) => {
    const others = MAJORS.filter((each) => each !== major).map((each) => `*${each}*`);
    return [
      `[salt-repo-${SECTIONS[major]}]`,
      `name=Salt ${major}`,
      `baseurl=${url}`,
      "skip_if_unavailable=True",
      "priority=10",
      `enabled=${Number(major === enabled)}`,
      "gpgcheck=1",
      ...(major === "latest" ? [] : [`exclude=${others.join(" ")}`]),
      `gpgkey=${url}/key.asc\n`,
    ].join("\n");
  };
  return majors.map(section).join("\n");
}
