"""A right profile of a real program passes the default gate against the build that was optimised with it."""
import json

import builds
import producer
import profiles
import support
from generator import Plan


class Rebuild(support.Case):
    def test_stb_image(self):
        build = builds.build(Plan.parse("clang-22 c text 1 images -O2 -g profiling"), self.tmp)
        profile, optimised = self.tmp / "profile", self.tmp / "optimised"
        profile.write_text(profiles.write(producer.facts(build).profile))
        builds.run(*build.compiler.command, *build.arguments, f"-fprofile-sample-use={profile}", *build.units, "-lm",
                   "-o", optimised, folder=build.folder)
        shares = [json.loads(self.ok(support.SPROF42, "check", profile, "--binary", program, "--report", "json"))
                  ["files"][0]["usable"]["percent"] for program in (build.program, optimised)]
        self.assertEqual(shares[0], 100)
        self.assertLess(shares[1], 100)  # some code is optimised away, so the floor is put to the test


if __name__ == "__main__":
    support.main()
