// CodeMirror, in the place of a highlighted block.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define(
  Object.entries({
    keyword: [tags.keyword, tags.bool, tags.null],
    string: [tags.string, tags.escape],
    number: tags.number,
    function: tags.function(tags.definition(tags.variableName)),
    comment: tags.comment,
  }).map(([name, tag]) => ({ tag, color: `var(--md-code-hl-${name}-color)` })),
);

export function openEditor(block, code, run) {
  return new EditorView({
    doc: code,
    parent: block,
    extensions: [
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([{ key: "Mod-Enter", run: () => (run(), true) }, ...defaultKeymap, ...historyKeymap]),
      history(),
      pythonLanguage,
      syntaxHighlighting(colours),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      lineNumbers(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The example's code. Control or Command, and Enter, runs it." }),
    ],
  });
}
