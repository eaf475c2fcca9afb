"""A review for programs to read: an editor, GitHub, GitLab, or anything that takes SARIF."""

from advisor.kinds.review.formats import github, gitlab, lines, sarif

FORMATS = {
    "lines": lines.render,
    "github": github.render,
    "gitlab": gitlab.render,
    "sarif": sarif.render,
}
