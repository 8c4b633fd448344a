/** Everything that can be dialled has this form, so nothing dialled can name another host or add a header. */
export const EXTENSION = /^[+*]?[0-9]{1,20}$/;
