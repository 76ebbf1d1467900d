import unittest

from word_count import top_words


class TopWords(unittest.TestCase):
    def test_case_is_ignored_and_ties_go_by_the_alphabet(self):
        self.assertEqual(top_words("b a C c"), [("c", 2), ("a", 1), ("b", 1)])
