import { Combobox, ComboboxItem, ComboboxPopover, useComboboxStore, useStoreState } from '@ariakit/react';
import { Search, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { FieldFilters } from '../api/types.ts';
import { handleSubmit } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import type { SearchState } from './search-state.ts';
import { useSuggestions } from './suggestions.ts';
import { formatSearch, parseSearch } from './syntax.ts';

export function SearchBox({
  searchState,
  onSearch,
}: {
  searchState: SearchState;
  onSearch(fieldFilters: FieldFilters): void;
}): ReactNode {
  const applied = formatSearch(searchState.fieldFilters);
  const [text, setText] = useState(applied);
  const [syntaxError, setSyntaxError] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const store = useComboboxStore({ value: text, setValue: setText });
  const suggestions = useSuggestions(text, searchState.filters, useStoreState(store, 'open'));

  useEffect(() => {
    setText(applied && `${applied} `);
    setSyntaxError(undefined);
  }, [applied]);

  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, [role=dialog]')) return;
      event.preventDefault();
      input.current?.focus();
    }
    document.addEventListener('keydown', focusOnSlash);
    return () => document.removeEventListener('keydown', focusOnSlash);
  }, []);

  function search(requested: string): void {
    store.hide();
    try {
      onSearch(parseSearch(requested));
      setSyntaxError(undefined);
    } catch (error) {
      setSyntaxError((error as Error).message);
    }
  }

  return (
    <search className="search-box stack tight">
      <form onSubmit={handleSubmit(() => search(text))}>
        <Search />
        <Combobox
          store={store}
          ref={input}
          className="input"
          aria-label="Search"
          aria-invalid={syntaxError !== undefined}
          placeholder="Words, or field:value"
          enterKeyHint="search"
          autoCapitalize="off"
          spellCheck={false}
          // Ariakit stops Enter from submitting the form while the suggestions are open, so the search is run here.
          onKeyDown={(event) => {
            if (
              event.key !== 'Enter' ||
              event.nativeEvent.isComposing ||
              event.currentTarget.getAttribute('aria-activedescendant')
            )
              return;
            event.preventDefault();
            search(text);
          }}
        />
        {text ? (
          <button
            type="button"
            className="button quiet small icon"
            aria-label="Clear the search"
            onClick={() => {
              setText('');
              search('');
              input.current?.focus();
            }}
          >
            <X />
          </button>
        ) : (
          <kbd>/</kbd>
        )}
      </form>
      {suggestions.length > 0 && (
        <ComboboxPopover
          store={store}
          className="popover suggestions"
          aria-label="Suggestions"
          gutter={6}
          unmountOnHide
        >
          {suggestions.map((suggestion) => (
            <ComboboxItem
              key={suggestion.text}
              className="option"
              hideOnClick={false}
              onClick={() => {
                setText(suggestion.text);
                store.setActiveId(null);
                if (suggestion.isComplete) search(suggestion.text);
              }}
            >
              <bdi className="truncate mono">{suggestion.label}</bdi>
              <span className="muted">{suggestion.note}</span>
            </ComboboxItem>
          ))}
        </ComboboxPopover>
      )}
      {syntaxError && <Notice tone="bad">{syntaxError}</Notice>}
    </search>
  );
}
