import { Alert, Button, Center, Checkbox, Code, Paper, Stack, Text, TextInput, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { ApiError, client } from './client/client.js';
import { session } from './client/session.js';
import { Brand } from './parts/brand.js';
import { Form } from './parts/form.js';

const WRONG_TOKEN = 'That token does not open the console. Copy it again, whole, or ask an admin for a new one.';

export function SignIn() {
  const [typed, setTyped] = useState('');
  const [isKept, setIsKept] = useState(false);
  const signIn = useMutation({
    async mutationFn(token: string) {
      // A header can hold nothing else.
      if (!/^[!-~]+$/.test(token)) throw new Error(WRONG_TOKEN);
      await client.GET('/me', { headers: { Authorization: `Bearer ${token}` } });
      session.begin(token, isKept);
    },
  });
  const { error } = signIn;
  return (
    <Center component="main" mih="100dvh" p="md">
      <title>Sign in · putthrough</title>
      <Paper withBorder p="xl" w="26rem" maw="100%">
        <Form onSubmit={() => signIn.mutate(typed.trim())}>
          <Stack>
            <Brand />
            <Title order={1}>Sign in</Title>
            {session.wasRefused() && (
              <Alert color="amber">Your token no longer works. Ask an admin for a new one.</Alert>
            )}
            <TextInput
              label="Token"
              type="password"
              autoComplete="current-password"
              autoFocus
              required
              withAsterisk={false}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              error={error instanceof ApiError && error.status === 401 ? WRONG_TOKEN : error?.message}
              errorProps={{ role: 'alert' }}
            />
            <Checkbox
              label="Stay signed in on this device"
              checked={isKept}
              onChange={(event) => setIsKept(event.target.checked)}
            />
            <Button type="submit" loading={signIn.isPending}>
              Sign in
            </Button>
            <Text c="dimmed">
              An admin can issue you a token. On a new server, the first one is in the file{' '}
              <Code style={{ whiteSpace: 'nowrap' }}>data/admin-token</Code>.
            </Text>
          </Stack>
        </Form>
      </Paper>
    </Center>
  );
}
