// Helpers for the event handlers of `<input>` and `<select>` elements.

export const inputValue = (event: Event) => (event.target as HTMLInputElement).value;
export const selectedIndex = (event: Event) => (event.target as HTMLSelectElement).selectedIndex;
export const selectAll = (event: Event) => (event.target as HTMLInputElement).select();
