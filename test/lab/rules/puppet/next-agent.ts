import { agentDeb } from "../../../oracle/puppet/real-puppet.ts";
import type { Host } from "../../host.ts";
import { repack } from "../../images/debs.ts";

const NEXT = "7.99.0-1";
/** Exists while the next release is being installed. */
export const UPGRADING = "/run/upgrading";
/** Lists each file of the next release that an older process has loaded. */
export const MIXED = "/var/tmp/mixed";

/** Offers the host Debian's own agent under a higher version, whose install takes at least `seconds`. */
export async function offerNextAgent(host: Host, seconds = 0) {
  // The note goes first in each file, since Puppet takes the value of a function's file for the function.
  const edit = `
    sed -i 's/^Version: .*/Version: ${NEXT}/' DEBIAN/control
    sed -i '1a touch ${UPGRADING}; sleep ${seconds}' DEBIAN/preinst
    sed -i '1a rm -f ${UPGRADING}' DEBIAN/postinst
    cd usr/lib/ruby/vendor_ruby
    sed -i '1i $next_release = true' puppet.rb
    find puppet -name '*.rb' ! -name version.rb ! -path 'puppet/util/command_line*' -exec sed -i \\
      '1i File.write("${MIXED}", __FILE__ + "\\\\n", mode: "a") unless $next_release' {} +`;
  host.apt.publish([repack(agentDeb(), edit)]);
  await host.run("apt-get update -qq");
}

export const isUpgraded = async (host: Host) => (await host.installed("puppet-agent")) === NEXT;
