"""The vocabulary of the language, for the lexer, highlighting and completion."""

from __future__ import annotations

STATEMENT_KEYWORDS = (
    *("agents", "let", "def", "set", "tell", "announce", "weigh", "actual", "secretly", "forget"),
    *("for", "while", "if", "elif", "else", "model", "return", "param", "ask", "assert"),
)
CLAUSE_KEYWORDS = ("when", "but", "thinks", "chooses", "maximizing", "remembers", "only", "then", "fix")
OPERATOR_KEYWORDS = ("and", "or", "xor", "not", "implies", "iff", "in", "mod")
KEYWORDS = (*STATEMENT_KEYWORDS, *CLAUSE_KEYWORDS, *OPERATOR_KEYWORDS)
CONSTANTS = ("true", "false", "everyone", "narrator")

# All other keywords are names wherever the keyword would make no sense.
RESERVED = frozenset(
    {"and", "or", "not", "in", "if", "then", "else", "for", "while", "true", "false"}
    | {"tell", "announce", "assert"}
)

STATISTICS = ("P", "E", "Var", "H", "Dist")
ATTITUDES = ("K", "Kw", "B", "D", "C", "CB")
MODAL_OPERATORS = (*STATISTICS, *ATTITUDES)

FUNCTIONS = (
    *("I", "abs", "min", "max", "floor", "ceil", "sum", "prod", "count", "all", "any", "len"),
    *("exp", "log", "sqrt", "replace", "subsets", "permutations", "defined", "values"),
    *("uniform", "flip", "bernoulli", "binomial", "weighted", "softmax", "prob", "mean", "KL"),
)

# Each token of the grammar, with the other ways to write it.
_SPELLINGS = {
    "iff": r"<-> ↔ ⇔ ⟷ ⟺ \leftrightarrow \Leftrightarrow \iff",
    "implies": r"-> → ⇒ ⟶ ⟹ \to \rightarrow \Rightarrow \implies",
    "or": r"|| ∨ \lor \vee",
    "xor": r"⊕ ⊻ \oplus",
    "and": r"& && ∧ \land \wedge \&",
    "not": r"! ¬ \neg \lnot",
    "true": r"⊤ \top",
    "false": r"⊥ \bot",
    "=": "==",
    "!=": r"≠ \neq \ne",
    "<": r"\lt \subsetneq ⊊",
    "<=": r"≤ ⩽ ⊆ \leq \le \leqslant \subseteq",
    ">": r"\gt \supsetneq ⊋",
    ">=": r"≥ ⩾ ⊇ \geq \ge \geqslant \supseteq",
    "~=": r"≈ \approx",
    "in": r"∈ \in",
    "not in": r"∉ \notin",
    "+": r"∪ \cup",
    "-": r"− – ∖ \setminus",
    "*": r"× · ⋅ ∗ \times \cdot",
    "/": r"÷ ⁄ ∕ \div",
    "mod": r"% \mod \bmod",
    "^": "**",
    "|": r"∣ │ \mid \vert",
    "~": r"∼ \sim",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    "\\frac": r"\frac \dfrac \tfrac",
}
_PLAIN = r"= != < <= > >= ~= + - * / // ^ | ~ .. , : ( ) [ ] { } \sqrt"
SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()} | {
    sign: sign for sign in _PLAIN.split()
}
# LaTeX that only sets sizes and spaces.
_LAYOUT = r"\left \right \middle \big \Big \bigl \bigr \Bigl \Bigr \quad \qquad \, \; \: \! $"
LAYOUT = frozenset({*_LAYOUT.split(), "\\ "})


def split_modal(name: str) -> tuple[str, str] | None:
    """The operator and subscript that a name stands for before `(`: `P_A` is P and A, and `P` is P and ""."""
    operator, underscore, subscript = name.partition("_")
    if not underscore:
        return (operator, "") if operator in STATISTICS else None
    return (operator, subscript) if operator in MODAL_OPERATORS and is_name(subscript) else None


def is_name(text: str) -> bool:
    return bool(text) and not text[0].isdecimal() and text not in RESERVED
