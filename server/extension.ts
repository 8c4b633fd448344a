const DIGITS = '[+*]?[0-9]{1,20}';
const SIP_ADDRESS = 'sip:[A-Za-z0-9+*._-]{1,64}@[A-Za-z0-9.-]{1,128}(:[0-9]{1,5})?(;transport=(udp|tcp|tls))?';

/** An extension or phone number, which is dialled through the phone system. */
export const EXTENSION = new RegExp(`^${DIGITS}$`);

/** Everything that can be dialled has this form, so nothing dialled can add a header or a parameter of its own. */
export const DIALLABLE = new RegExp(`^(${DIGITS}|${SIP_ADDRESS})$`);

export const DEFAULT_OPERATOR = '0';
