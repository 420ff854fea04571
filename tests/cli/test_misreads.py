"""Files that could be misread: every row is judged, or the command says why not."""

import json
import os
import resource
import tempfile
import unittest
from functools import partial
from pathlib import Path

from running import KINDS, RefusalTest, answers, compact, k1batch, table, verify, written


def valid_rows(kind):
    header, *rows = table(kind)
    return header, [row for row in rows if row[-1] not in ("", "0")]


class LostRows(RefusalTest):
    def test_rows_above_the_header(self):
        for kind in KINDS:
            header, rows = valid_rows(kind)
            # Even a row whose key and signature are missing.
            kept = {
                "digest": "11" * 32,
                "tweak": "11" * 32,
                "message": "11" * 32,
                "transaction": "c0",
            }
            for above in (rows[0], [kept.get(name, "") for name in header]):
                text = "A title\n" + written([above, header, rows[1]])
                with self.subTest(kind, above=above):
                    self.expect(verify(text), "line 2: .*above the header on line 3")

    def test_stray_quotes_that_pair_up(self):
        for kind in KINDS:
            header, rows = valid_rows(kind)
            for notes in (['"', '"', "c"], ['"open', "b", 'shut"']):
                last = [
                    [*row, note]
                    for row, note in zip([header, *rows], ["note", *notes], strict=False)
                ]
                first = [[row[-1], *row[:-1]] for row in last]
                for text in (written(last), written(first)):
                    with self.subTest(kind, notes=notes):
                        self.expect(verify(text), "line 2: .*swallows")

    def test_a_null_in_a_lone_column_keeps_its_place(self):
        _, (one, two, *_) = valid_rows("ethereum")
        for header in ("transaction\n", ""):
            for null in ('""', "", " ", "0x"):
                for end in ("\n", "\r\n", "\r\r\n"):
                    text = f"{header}{one[0]}\n{null}\n{two[0]}\n\n".replace("\n", end)
                    status, out, err = verify(text)
                    self.assertEqual((status, out), (1, f"{one[1]}\n0\n{two[1]}\n"))
                    self.assertRegex(err, f"1 malformed: .* is empty.*line {2 + bool(header)}")
        # Wherever the file is cut into blocks.
        text = "transaction\n" + (f"{'c1' * 500}\n" + "\n" * 200) * 3000 + '""\n'
        self.assertEqual(verify(text)[1].count("\n"), 201 * 3000 + 1)

    def test_nulls_that_end_a_lone_column_are_counted(self):
        _, (one, *_) = valid_rows("ethereum")
        for end in ("\n", "\r\n"):
            for nulls in (0, 1, 3):
                status, out, err = verify(
                    f"transaction\n{one[0]}\n".replace("\n", end) + end * nulls
                )
                self.assertEqual((status, out), (0, f"{one[1]}\n"))
                self.assertEqual(err.startswith(f"{nulls} skipped"), nulls > 0)

    def test_raw_transactions_that_start_with_invalid_ones(self):
        _, (one, *_) = valid_rows("ethereum")
        for first in ("7e" + one[0], "c0", '"0x00"', "c0\n\nab" + "cd" * 31):
            zeros = "0\n" * (first.count("\n") + 1)
            self.assertEqual(verify(f"{first}\n{one[0]}\n{one[0]}\n")[1], zeros + f"{one[1]}\n" * 2)

    def test_a_note_of_two_lines_in_any_column(self):
        for kind in KINDS:
            header, rows = valid_rows(kind)
            for place in range(len(header) + 1):
                notes = ["note", "a", '"first, line, and, more\nsecond"', "b"]
                noted = [
                    [*x[:place], note, *x[place:]]
                    for x, note in zip([header, *rows], notes, strict=False)
                ]
                self.assertEqual(verify(written(noted))[:2], (0, answers([header, *rows[:3]])))
                noted[1][place], noted[2][place] = '"open', 'shut"'
                self.expect(verify(written(noted)), "line 2: .*swallows")

    def test_a_row_of_empty_cells_is_counted(self):
        header, rows = valid_rows("recover")
        said = verify(written([header, rows[0], [""] * 4, rows[1]]))[2]
        self.assertRegex(said, "1 skipped, .*line 3")

    def test_no_rows_at_all(self):
        for kind in KINDS:
            header = table(kind)[0]
            self.expect(verify(written([header, [], header])), "has no rows")


class OtherForms(RefusalTest):
    CASES = [
        ("ecdsa", 0, lambda key: key[2:66], "an x alone"),
        ("ecdsa", 0, lambda key: key[2:].ljust(128, "1"), "put 04 before it"),
        ("ecdsa", 2, lambda der: der + "01", "sighash"),
        ("ecdsa", 2, compact, "--signature compact"),
        ("ecdsa", 2, lambda der: compact(der) + "1b", "65 bytes"),
        ("ecdsa", 2, lambda der: "3081" + der[2:], "--signature der-lax"),
        ("recover", 1, lambda signature: signature + "1c", "65 bytes"),
        ("recover", 1, lambda _: "3006020105020107", "is DER"),
        ("recover", 2, lambda id_: str(int(id_) + 27), "subtract 27"),
        ("recover", 2, lambda id_: hex(int(id_) + 37), "EIP-155"),
        ("recover", 2, lambda id_: str(int(id_) + 2 * 11155111 + 35), "EIP-155"),
        ("schnorr", 0, lambda key: "02" + key, 'for ECDSA.*"digest".*only the 32 bytes'),
        ("schnorr", 2, lambda _: "3006020105020107", 'no "digest" column'),
        ("ecdsa", 0, lambda key: key[2:66], 'Schnorr.*"message"'),
        ("ecdsa", 0, lambda key: key.encode().hex(), "not been decoded"),
        ("ethereum", 0, lambda tx: f"0x{tx}".encode().hex(), "not been decoded"),
        ("tweak", 0, lambda key: "02" + key, "33 bytes"),
        ("ethereum", 0, lambda tx: tx[-64:], "as an id is"),
        ("schnorr", 2, lambda signature: signature + "81", "sighash"),
        ("tweak", 0, lambda key: "04" + key + key, "both x and y"),
        ("tweak", 2, lambda key: "5120" + key, "output script"),
        ("tweak", 3, lambda parity: str(int(parity) + 2), "subtract 2"),
        ("tweak", 3, lambda parity: f"0xc{parity}", "control block"),
        ("ethereum", 0, lambda tx: f"b9{len(tx) // 2:04x}{tx}", "wrapped"),
    ]

    def each_case(self):
        for kind, column, change, cause in self.CASES:
            header, rows = valid_rows(kind)
            changed = [[*row[:column], change(row[column]), *row[column + 1 :]] for row in rows]
            with self.subTest(kind, cause=cause):
                yield header, rows, changed, f"the {header[column]} .*{cause}"

    def test_a_whole_column_is_refused_by_name(self):
        for header, rows, changed, cause in self.each_case():
            text = written([header, rows[0], *changed])
            self.expect(verify(text), f"line 3: .*{cause}")
            self.expect(k1batch("kat", "--backend=cpu", "-", text=text), f"line 3: .*{cause}")

    def test_a_few_rows_are_invalid_and_counted(self):
        for header, rows, changed, cause in self.each_case():
            status, out, err = verify(written([header, *rows[:4], *changed[:2]]))
            self.assertEqual((status, out), (1, answers([header, *rows[:4]]) + "0\n0\n"))
            self.assertRegex(err, rf"^2 malformed: {cause}.*line 6\)\n6 rows, 2 invalid")

    def test_a_file_may_expect_them_to_fail(self):
        header, rows = valid_rows("recover")
        text = written([header, *([*row[:2], "27", ""] for row in rows)])
        self.assertEqual(k1batch("kat", "--backend=cpu", "-", text=text)[:2], (0, ""))

    def test_another_chains_transactions(self):
        header, rows = valid_rows("ethereum")
        self.expect(
            verify(written([header, *rows]), "--chain-id", "8453"), "another chain.*--chain-id"
        )

    def test_der_under_the_compact_option(self):
        self.expect(verify(written(table("ecdsa")), "--signature", "compact"), "--signature der")


class Names(RefusalTest):
    def test_a_misnamed_column_is_named(self):
        for kind in KINDS:
            header, rows = valid_rows(kind)
            for column, name in enumerate(header[:-1]):
                renamed = [*header[:column], "other", *header[column + 1 :]]
                with self.subTest(kind, name=name):
                    self.expect(verify(written([renamed, *rows])), f'line 1: .*no "{name}" column')
                    for id_ in ("7", "ab" * 32) * (kind != "ethereum"):
                        text = written([["transaction", *renamed], *([id_, *x] for x in rows)])
                        self.expect(verify(text), f'line 1: .*no "{name}" column')

    def test_ecdsa_whose_digest_is_called_a_message(self):
        _, rows = valid_rows("ecdsa")
        text = written([["pubkey", "message", "signature", "valid"], *rows])
        self.expect(verify(text), 'for ECDSA, .*"digest" column')

    def test_raw_transactions_may_have_any_columns_beside_them(self):
        header, rows = valid_rows("ethereum")
        text = written([[*header, "digest", "signature"], [*rows[0], "", ""]])
        self.assertEqual(verify(text)[:2], (0, f"{rows[0][1]}\n"))

    def test_other_formats_are_told_which_are_read(self):
        line = json.dumps({"result": valid_rows("ethereum")[1][0][0]}) + "\n"
        for text in (line, line * 2, f"[{line}]", b"PAR1\x15\x04", b"\x1f\x8b\x08\0"):
            self.expect(verify(text), "reads CSV with a header, one raw")


class Json(RefusalTest):
    TEST = {"tcId": 1, "msg": "", "sig": "3006020105020107", "result": "invalid"}
    KEY = {"curve": "secp256k1", "uncompressed": "04"}

    def file(self, key_name="publicKey", **changes):
        group = {key_name: self.KEY, "sha": "SHA-256", "tests": [self.TEST], **changes}
        return json.dumps({"schema": "ecdsa_verify_schema.json", "testGroups": [group]})

    def test_both_layouts(self):
        for name in ("publicKey", "key"):
            self.assertEqual(verify(self.file(name))[:2], (1, "0\n"))

    def test_rows_that_are_missing_or_hidden(self):
        start = '{"schema": "ecdsa_verify_schema.json", "testGroups": '
        self.expect(verify(start + "null}"), '"testGroups" is not a list')
        self.expect(verify(start + "[]}"), "has no rows")
        self.expect(verify(self.file(tests=None)), '"tests" is not a list')
        self.expect(verify(self.file()[:-1] + ', "testGroups": []}'), '"testGroups" twice')
        self.expect(verify(self.file() + "\n\0" + self.file()), "line 2: .*NUL")
        self.expect(verify(self.file() + self.file()), "line 1, column")

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "AddressSanitizer reserves terabytes")
    def test_limits_come_before_memory_runs_out(self):
        for text, megabytes, cause in [
            ('{"a":' + "[" * 16_000_000, 100, "deeper than the limit of 32"),
            ('{"a":[' + "0," * 8_000_000, 100, "limit of 500000 values"),
            ('{"a":[' + "{}," * 499_000 + "0]}", 12, "out of memory"),
        ]:
            cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (megabytes << 20,) * 2)
            command = ("verify", "--backend=cpu", "--threads=1", "-")
            self.expect(k1batch(*command, text=text, preexec_fn=cap), cause)


class ControlCharacters(unittest.TestCase):
    def test_none_is_echoed(self):
        header, rows = valid_rows("tweak")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "é\x1b[2J\x9b\n.csv")
            path.write_text(written([header, [*rows[0][:-1], "0"], ["", *rows[0][1:]]]))
            results = [k1batch("kat", path), k1batch("kat", f"{path}x")]
        results += [verify(text) for text in ('{"a": "\x7f\x9b\x1b', '{"schema": "\\u001b[2J"}')]
        results.append(k1batch("verify", "--backend", "\x1b[2J", "-"))
        for _, out, err in results:
            self.assertNotRegex(out + err, "[\0-\t\v-\x1f\x7f-\x9f]")
        self.assertIn("é\\x1b[2J\\x9b\\n.csv: line 2", results[0][1])


if __name__ == "__main__":
    unittest.main()
