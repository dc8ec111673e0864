"""`conform --export lit`, on every vector."""
import support
from lit_case import LitCase


class Whole(LitCase):
    def test_release_22_fails_just_its_errata(self):
        self.assertEqual(self.export().returncode, 0)
        results = self.lit()
        self.assertEqual({name: code for name, code in results.items()
                          if code not in ("PASS", "XFAIL", "UNSUPPORTED")}, {})
        self.assertGreater(list(results.values()).count("PASS"), 700)


support.main()
