import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from './environment.js';

/** The paths of a new self-signed certificate and its key. `subject` is such as `IP:127.0.0.1` or `DNS:pbx.test`. */
export function makeCertificate(subject) {
  const folder = scratchFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /O=test`.split(' ');
  const files = ['-out', cert, '-keyout', key];
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${subject}`, ...files], { stdio: 'ignore' });
  return { cert, key };
}
