"""What stands where a secret would, and is none: references, placeholders and technical terms."""

from advisor.exhibits.secrets.looks import is_mixed, is_random, is_unlike_code
from advisor.exhibits.secrets.names import word_set, words_of
from advisor.exhibits.secrets.spans import compiled

# These may stand anywhere in a value.
_INTERPOLATION = r"""
    \$\{ [^}]* \}*  |  \{\{ [^}]* \}*  |  \{% .*      # ${name}, and Jinja's and Go's templates
  | <% .*  |  <\?(?:php|=) .*                         # ERB and PHP
  | \$\( [A-Za-z_.-]+ [0-9]* (?: \) | \ .* | $ )      # $(command)
  | [\#%]?\{ [\w.\[\]'"!:()]* \}  |  \#\{ .*          # {name}, and Ruby's
  | \\\( \w+ \)                                       # Swift's
  | %\(\w+\)s  |  (?<![A-Za-z0-9]) %[sdvqr] \b        # printf
  | (?: ^ | [:/ _-] ) \\?\$\$?                        # $NAME, $name and $1, as a word of its own
    (?: [A-Z_][A-Z0-9_]* | [A-Za-z_:]+[0-9]? | [0-9@*] ) (?= $ | [:/ .&\[-] )
"""
_WHOLE_REFERENCE = r"""
    %\w+%  |  %env\(.*\)%                             # Windows and Symfony
  | @[\w.]+@  |  __\w+__  |  \(\(.*\)\)  |  \$\[.*    # filled in by a build or a pipeline
  | <[^<>]*>  |  \[[\w\ -]*\]                         # filled in by the reader
  | [:@*][A-Za-z_]+                                   # SQL's parameters and YAML's aliases
  | \([a-z]+                                          # the start of a command, in fish
  | \^.*\$  |  required\|.*                           # rules for a valid password
"""
_START_OF_REFERENCE = r"""
    ENC[\[(]  |  \{cipher\}  |  \$ANSIBLE_VAULT       # encrypted by SOPS, Spring or Ansible
  | ![A-Za-z]+ (?:\ |$)                               # a YAML tag, such as !Ref or !secret
  | (?: arn | urn | ssm | vault | projects | @?env ) [:/]
  | (?: os\.environ | file | classpath | ref\+\w+ ) [:/]
  | json:                                             # a tag on a field in Go
  | [a-z][a-z0-9+]* ://                               # a URL, whose password is found by itself
"""
_TECHNICAL = r"""(?i)
    [\^~v]? \d+ (?:\.\d+){2} (?: -[a-z]+\.?\d* )?     # a version
  | \d\.\d\d?  |  workspace:[*^~]
  | \\(?:033|x1b|e)\[ [\d;]* m                        # a terminal's colour, as in PASS and FAIL
  | \d{4}-\d\d-\d\d (?: T.* )?                        # a time
  | [\w.+-]+ @ [a-z.-]+ \.(?:com|org|net)             # an email address
  | sha\d+[-:].*  |  (?:sk-)? (?:ssh|ecdsa)-.*        # a checksum, or a public key
  | \#[a-z-]+                                         # a link within a page
  | (?: (?:base|sha|md|aes|rsa|[hre]s|utf|x|ed)-?\d+  # jargon, as in "the secret is base64-encoded"
      | argon2\w* | pbkdf2 | oauth2 | [bs]crypt | \d+-(?:bit|byte|char)[a-z]* ) (?: [-_][a-z]+ )*
"""
_BLANKED_OUT = r"(?i: x{6} | ^[\W_x0]*$ ) | \*{3} | \.\.\. | … | EXAMPLE | \[masked\b"
_PLACEHOLDERS = word_set("""
    your yours here placeholder example sample dummy fake redacted masked removed changeme changeit
    change replace replaceme insert todo tbd fixme enter
""")


def is_stand_in(value: str) -> bool:
    if compiled(_WHOLE_REFERENCE).fullmatch(value) or compiled(_START_OF_REFERENCE).match(value):
        return True
    if compiled(_TECHNICAL).fullmatch(value) or compiled(_BLANKED_OUT).search(value):
        return True
    rest, interpolations = compiled(_INTERPOLATION).subn("", value)
    if interpolations:
        # A generated password may hold `{x}` or `%s` by chance.
        return not is_random(rest) and not is_unlike_code(rest)
    without_flourish = compiled(r"[-_][0-9]+$ | !$").sub("", value)
    is_words = not is_mixed(without_flourish) and not is_random(value)
    return is_words and not _PLACEHOLDERS.isdisjoint(words_of(value))
