/** See `scripts/bundle-as-text.js`. */
declare module '*?text' {
  const text: string;
  export default text;
}
