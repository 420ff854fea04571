"""The k1batch command, as a user runs it."""

import csv
import json
import os
import pty
import resource
import subprocess
import tempfile
import unittest
from functools import partial
from hashlib import sha256

from running import (
    BUILD,
    KINDS,
    VECTORS,
    RefusalTest,
    answers,
    compact,
    k1batch,
    table,
    verify,
    verify_as_given,
    written,
)


class Verdicts(unittest.TestCase):
    def test_the_bundled_files_are_what_the_generator_writes(self):
        for kind in KINDS:
            made = subprocess.check_output([BUILD / "k1batch-generate", kind], text=True)
            self.assertEqual(made, (VECTORS / f"{kind}.csv").read_text())

    def test_kat_agrees_and_summarizes(self):
        status, out, err = k1batch("kat", *VECTORS.glob("*.csv"))
        self.assertEqual((status, out), (0, ""))
        self.assertRegex(err, r"\n800 rows, \d+ invalid, 0 disagree, backend c.*, \d+ rows/s\n$")

    def test_kat_names_each_disagreement(self):
        rows = table("ecdsa")[:3]
        rows[2][-1] = "0"
        status, out, _ = k1batch("kat", "-", text=written(rows))
        self.assertEqual((status, out), (1, "standard input: line 3: expected 0, got 1\n"))

    def test_verify_needs_no_answers(self):
        for kind in KINDS:
            rows = table(kind)
            inputs = [row[:-1] for row in rows]
            self.assertEqual(verify(written(inputs))[:2], (1, answers(rows)))
            self.assertEqual(verify(written(inputs[:2]))[0], 0)

    def test_encodings_and_high_s(self):
        header, *rows = table("ecdsa")
        row = next(row for row in rows if row[3] == "1" and compact(row[2])[64] > "7")

        def status(signature, *options):
            return verify_as_given(written([header, [*row[:2], signature, "1"]]), *options)[0]

        said = verify_as_given(written([header, rows[0], row]))
        self.assertEqual(said[0], 2)
        self.assertRegex(said[2], "line 3: .*high s.*--high-s accept or --high-s reject")
        self.assertEqual(status(row[2], "--high-s", "accept"), 0)
        self.assertEqual(status(row[2], "--high-s", "reject"), 1)
        self.assertEqual(status(row[2] + "01"), 2)
        self.assertEqual(status(row[2] + "01", "--signature", "der-lax"), 0)
        self.assertEqual(status(compact(row[2]), "--signature", "compact"), 2)
        self.assertEqual(status(compact(row[2]), "--signature=compact", "--high-s=accept"), 0)

    def test_hashes(self):
        # A blob transaction's fields, bare and with a sidecar. Then the one byte 0x80, and a null.
        text = 'transaction\n03c101\n03c5c101c0c0c0\n80\n""\n' + table("ethereum")[1][0]
        bare, with_sidecar, known, null, valid = verify(text, "--hashes")[1].split()
        self.assertEqual((with_sidecar, null), (bare, "0,"))
        self.assertEqual(
            known, "0,56e81f171bcc55a6ff8345e692c0f86e5b48e01b996cadc001622fb5e363b421"
        )
        self.assertRegex(valid, f"^{table('ethereum')[1][1]},[0-9a-f]{{64}}$")
        self.assertIn(
            "is for a file of transactions", verify(written(table("tweak")), "--hashes")[2]
        )

    def test_malformed_keys_and_signatures_are_invalid_rows(self):
        columns = {"ecdsa": (0, 2), "recover": (1,), "schnorr": (0, 2), "tweak": (0, 2)}
        for kind, spoiled in columns.items():
            header, good = table(kind)[:2]
            rows = [
                [*good[:i], cell, *good[i + 1 :]]
                for i in spoiled
                for cell in ("", good[i][:-2], good[i] + "00", good[i] * 50)
            ]
            expected = "0\n" * len(rows) + f"{good[-1]}\n"
            self.assertEqual(verify(written([header, *rows, good]))[:2], (1, expected))

    def test_a_recovery_id_above_3_is_an_invalid_row(self):
        header, good = table("recover")[:2]
        rows = [[*good[:2], str(int(good[2]) + more)] for more in (4, 8, 27, 256, 2**32, 2**80)]
        self.assertEqual(verify(written([header, *rows]))[:2], (1, "0\n" * 6))

    def test_transactions_take_a_chain_id_and_reject_high_s(self):
        header, *rows = csv.reader((VECTORS / "ethereum.csv").read_text().splitlines())
        named = {row[2]: row for row in rows}

        def sender(name, *options):
            return verify(written([header, named[name]]), *options)[1].strip()

        self.assertEqual(sender("type 2", "--chain-id", "1"), named["type 2"][1])
        self.assertEqual(sender("type 2", "--chain-id", "5"), "0")
        self.assertEqual(sender("before EIP-155", "--chain-id", "5"), named["before EIP-155"][1])
        self.assertEqual(sender("a high s"), "0")
        self.assertRegex(verify(written([header, named["a high s"]]))[2], "1 .*--high-s accept")
        self.assertEqual(len(sender("a high s", "--high-s", "accept")), 40)
        for bad in ("-1", "010", "0x1", str(2**64)):
            self.assertEqual(verify(written([header, rows[0]]), "--chain-id", bad)[:2], (2, ""))

    def test_a_transaction_column_beside_a_checks_is_only_a_note(self):
        rows = [[*row, "transaction"] for row in table("recover")[:2]]
        self.assertEqual(k1batch("kat", "-", text=written(rows))[:2], (0, ""))

    def test_options_do_not_override_a_wycheproof_schema(self):
        # With key G and nonce 1, s = digest + r.
        x = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"
        y = "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8"
        s = int(sha256(b"\x01").hexdigest(), 16) + int(x, 16)
        self.assertEqual(s >> 255, 1)
        test = {"tcId": 7, "msg": "01", "sig": f"30450220{x}022100{s:x}", "result": "valid"}
        key = {"curve": "secp256k1", "uncompressed": f"04{x}{y}"}
        file = {"testGroups": [{"publicKey": key, "sha": "SHA-256", "tests": [test]}]}

        def kat(schema, *options):
            return k1batch("kat", *options, "-", text=json.dumps({"schema": schema, **file}))[:2]

        options = ("--high-s", "reject", "--signature", "compact")
        self.assertEqual(kat("ecdsa_verify_schema_v1.json", *options), (0, ""))
        disagreement = "standard input: test 7: expected 1, got 0\n"
        self.assertEqual(kat("ecdsa_bitcoin_verify_schema.json"), (1, disagreement))
        self.assertEqual(kat("eddsa_verify_schema.json")[0], 2)


class FilesAsPeopleSaveThem(unittest.TestCase):
    def test_each_gives_the_clean_answers(self):
        for kind in KINDS:
            header, *rows = clean = table(kind)[:25]
            blank = [[], [""] * len(header), [" "]]
            variants = {
                "CRLF": written(clean, end="\r\n"),
                "CR": written(clean, end="\r"),
                "no last newline": written(clean)[:-1],
                "byte-order mark": "\ufeff" + written(clean),
                "quotes": written(clean, cell='"{}"'.format),
                "semicolons": written(clean, ";"),
                "tabs": written(clean, "\t"),
                "spaces": written(clean, cell=" {} ".format),
                "spaces in quotes": written(clean, cell='" {} "'.format),
                "upper case": written(clean).upper(),
                "0x": written([header]) + written(rows, cell=lambda x: "0x" * (len(x) > 1) + x),
                "PostgreSQL": written([header])
                + written(rows, cell=lambda x: "\\x" * (len(x) > 3) + x),
                "its COPY": written([header], "\t")
                + written(rows, "\t", cell=lambda x: "\\\\x" * (len(x) > 3) + x),
                "blank rows": written([*blank, header, *blank, *rows[:3], *blank, *rows[3:], []]),
                "title": 'Block "413567, checks\nsep=,\n\n' + written(clean),
                "reordered": written(row[::-1] for row in clean),
                "extra columns": written([["n", *header, "note", ""]])
                + written(["1", *row, '"a, b\nc"', ""] for row in rows),
                "two files with marks joined": "".join(
                    "\ufeff" + written(part, cell='"{}"'.format)
                    for part in (
                        [header, *rows[:5]],
                        [[name.upper() for name in header], *rows[5:]],
                    )
                ),
                "a hash in the title": f"Block,{'0' * 64}\n" + written(clean),
                "two files joined": written([header, *rows[:5], header, *rows[5:]]),
            }
            for name, text in variants.items():
                with self.subTest(name, kind=kind):
                    self.assertEqual(verify(text)[:2], (1, answers(clean)))
                    self.assertEqual(k1batch("kat", "--backend", "cpu", "-", text=text)[0], 0)


class Refusals(RefusalTest):
    def test_each_bad_cell_is_named(self):
        for kind, column, cell, cause in [
            ("ecdsa", 0, "02zz", r'"02zz" is not hex'),
            ("ecdsa", 0, "\x1b[2J", r'"\\x1b\[2J" is not hex'),
            ("ecdsa", 2, "304", "odd number"),
            ("ecdsa", 1, "1.2E+63", "spreadsheet"),
            ("schnorr", 0, "5E+63", "spreadsheet"),
            ("ecdsa", 1, "00", "needs 32 bytes"),
            ("recover", 2, "-1", "whole number"),
            ("tweak", 3, "", "whole number"),
            ("schnorr", 1, "00" * 65537, "limit of 65,536"),
        ]:
            rows = table(kind)[:3]
            rows[2][column] = cell
            place = rf"standard input: line 3, column {column + 1} \({rows[0][column]}\): "
            with self.subTest(cause):
                self.expect(verify(written(rows)), place + ".*" + cause)

    def test_each_bad_shape_is_named(self):
        header, row = table("ecdsa")[:2]
        for text, cause in [
            ("", "line 1: no header"),
            (written([row]), "no header(.|\n)*pubkey,digest,signature"),
            (written([[*header, "digest"], row]), "line 1: two columns"),
            (written([[*header, "recovery_id"], row]), "line 1: .*both ecdsa .* and recover"),
            (written([header, row[:2]]), r"line 2, column 3 \(signature\): the row ends"),
            (written([header, [*row, "1"]]), "line 2: the row has 5 fields"),
            (written([header, [*row[:3], '"1'], row]), "line 2: a quotation is not closed"),
            (written([header, row]).encode("utf-16"), "UTF-16"),
            ('{"schema": ', "line 1, column"),
        ]:
            with self.subTest(cause):
                self.expect(verify(text), cause)
        self.expect(k1batch("kat", "-", text=written([header[:3]])), 'no "valid" column')

    def test_bad_paths_and_options(self):
        self.expect(k1batch("verify", "missing.csv"), "missing.csv: No such file")
        self.expect(k1batch("verify", VECTORS), "vectors: Is a directory")
        self.expect(k1batch("verify", "--high-s", "maybe", "-"), "--high-s")
        self.expect(k1batch("verify", "--backend", "cuda", "--device", "999", "-"), "k1batch: ")
        self.expect(k1batch(), "subcommand")
        for command in (["verify", VECTORS / "tweak.csv"], ["info"], ["--help"], ["--version"]):
            with open("/dev/full", "wb") as full:
                self.expect(k1batch(*command, stdout=full), "could not write")

    def test_an_endless_line_is_refused_at_once(self):
        with subprocess.Popen("yes | tr -d '\\n'", shell=True, stdout=subprocess.PIPE) as endless:
            result = k1batch("verify", "-", text=None, stdin=endless.stdout, timeout=20)
        self.expect(result, "line 1: .*limit of 1 MiB")


class LongFiles(unittest.TestCase):
    def stream(self, count, **options):
        """Verifies so many rows, which are invalid at a glance."""
        with tempfile.NamedTemporaryFile("w") as file:
            file.write("digest,signature,recovery_id\n")
            file.writelines(f"{'11' * 32},,0\n" for _ in range(count))
            file.flush()
            status, out, _ = k1batch("verify", "--backend=cpu", "--threads=2", file.name, **options)
        self.assertEqual((status, len(out)), (1, 2 * count))

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "AddressSanitizer reserves terabytes")
    def test_memory_does_not_grow_with_the_file(self):
        limit = partial(resource.setrlimit, resource.RLIMIT_DATA, (200 << 20, 200 << 20))
        self.stream(3_000_000, preexec_fn=limit)

    def test_a_terminal_shows_progress(self):
        screen, terminal = pty.openpty()
        self.stream(140_000, stderr=terminal)
        self.assertIn(b"140000 rows so far", os.read(screen, 4096))

    def test_blocks_keep_their_order_and_their_lines(self):
        header, *rows = table("tweak")
        quick = ["", "00" * 32, "", "0", "0"]
        rows = [row for each in rows for row in (each, *[quick] * 300)]
        notes = ['"a,\n""b"""', "", '"\r\n"']
        for end in ("\n", "\r\n", "\r"):
            body = [[*row, notes[i % 3]] for i, row in enumerate(rows)]
            text = written([[*header, "note"], *body], end=end)
            self.assertGreater(len(text), 3 << 20)
            self.assertEqual(verify(text, "--threads=5")[:2], (1, answers([header, *rows])))
            line = len(text.splitlines()) + 1
            wrong = text + written([[*quick[:-1], "1"]])
            expected = f"standard input: line {line}: expected 1, got 0\n"
            self.assertEqual(k1batch("kat", "--backend=cpu", "-", text=wrong)[:2], (1, expected))
            status, out, err = verify(text + 'a"b' + end + text, "--threads=5")
            self.assertEqual(status, 2)
            self.assertIn(f"line {line}: a quotation mark is out of place", err)
            self.assertTrue(answers([header, *rows]).startswith(out))

    def test_a_transaction_may_be_longer_than_another_line(self):
        text = f"transaction\n{'c1' * (3 << 20)}\n{table('ethereum')[1][0]}\n"
        self.assertEqual(verify(text)[:2], (1, f"0\n{table('ethereum')[1][1]}\n"))


class Others(unittest.TestCase):
    def test_info(self):
        status, out, _ = k1batch("info")
        self.assertEqual(status, 0)
        self.assertRegex(out, r"^version: \d.*\ndevice(.|\n)*backend: c(.|\n)*self-test: passed\n$")

    def test_help_explains_kat_and_has_an_example(self):
        self.assertRegex(k1batch("--help")[1], r"Known-answer test(.|\n)*\n  k1batch verify ")

    def test_soak(self):
        for subject in (["--backend", "auto"], ["--one-row"]):
            command = [BUILD / "k1batch-soak", *subject, "--seconds", "1", "--seed", "1"]
            out = subprocess.check_output(command, text=True)
            self.assertEqual("one-row calls" in out, subject == ["--one-row"])
            self.assertRegex(
                out, r"\n[1-9]\d* random .*\n[1-9]\d* distinct .*\n.*\n0 disagreements\n$"
            )


if __name__ == "__main__":
    unittest.main()
