// Editing a value of an offline game. The game checks it, and says why if it refuses.
'use strict';

// ui.editor is the value that is being edited, or null: its owner, its path, and the text so far. The owner is
// an entity, or '' for a singleton or a buffer. Where other functions are given null, nothing can be edited.

const mayEdit = ({game}) => game && !game.readOnly;

// It is async because an action that is not would close the editor again.
actions.edit = async value => {
  const [owner, path, text] = JSON.parse(value);
  ui.editor = {owner, path, text, error: '', fresh: true};
};
actions.toggle = value => sendEdit(...JSON.parse(value));

const sendEdit = (owner, path, text) => post([['do', 'edit'], ['entity', owner], ['value', text], ...path.split('\n').map(name => ['path', name])]);

// editable returns what is shown of a value with a button that edits it, or else its editor.
function editable(shown, node, owner, path) {
  if (owner === null || !node.type || !node.text) return shown;
  const {editor} = ui;
  if (editor?.owner !== owner || editor.path !== path) {
    return [shown, h('button.edit', {...act('edit', JSON.stringify([owner, path, node.text])), 'aria-label': 'Edit ' + node.name})];
  }
  return h('label.editor', null,
    h('input', {id: 'editor', value: editor.text, spellcheck: 'false', autocomplete: 'off', 'aria-invalid': Boolean(editor.error) && 'true'}),
    h(editor.error ? 'small.bad' : 'small', null, editor.error || `${node.type}: Enter sets it, Esc leaves it`));
}

function toggleBadge(node, owner) {
  if (owner === null) return h('span.badge.' + node.toggle, null, node.toggle);
  const other = node.toggle === 'on' ? 'off' : 'on';
  return h('button.badge.' + node.toggle, {...act('toggle', JSON.stringify([owner, node.name, other])), title: 'Switch it ' + other}, node.toggle);
}

// focusEditor also follows an editor that was made anew because rows have come or gone above it.
function focusEditor() {
  const input = $('editor');
  if (!input?.checkVisibility() || !ui.editor || !ui.editor.fresh && document.activeElement !== document.body) return;
  input.value = ui.editor.text;
  input.focus();
  if (ui.editor.fresh) input.select();
  ui.editor.fresh = false;
}

async function closeEditor(save) {
  const {editor} = ui;
  try {
    if (save) await sendEdit(editor.owner, editor.path, editor.text);
    if (ui.editor === editor) ui.editor = null;
  } catch (error) {
    if (error instanceof Refusal) editor.error = sentence(error.message);
    else fail(error);
  }
  refresh();
}

document.addEventListener('input', ({target}) => {
  if (target.id === 'editor' && ui.editor) ui.editor.text = target.value;
});
document.addEventListener('keydown', ({target, key, isComposing}) => {
  if (target.id === 'editor' && ui.editor && !isComposing && (key === 'Enter' || key === 'Escape')) closeEditor(key === 'Enter');
});
