#!/usr/bin/env bash
# Label Studio (PyPI) on SQLite. Sign in as office@example.com / office-pass-1. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
VENV=$ROOT/label-studio
[ -x "$VENV/bin/label-studio" ] || { python3 -m venv "$VENV"; "$VENV/bin/pip" install -q --no-compile --prefer-binary label-studio==1.23.2; }
export LABEL_STUDIO_BASE_DATA_DIR=$RUN/data LABEL_STUDIO_DATABASE_NAME=$RUN/live.db XDG_CONFIG_HOME=$RUN/config XDG_DATA_HOME=$RUN/share
export LABEL_STUDIO_COLLECT_ANALYTICS=false LABEL_STUDIO_LATEST_VERSION_CHECK=false LABEL_STUDIO_SENTRY_DSN= LABEL_STUDIO_FRONTEND_SENTRY_DSN=
mkdir data
cat > manage.py <<'PY'
import sys
from label_studio.server import _setup_env
_setup_env()
from django.core.management import call_command

def serve(address):
    # No setting stops the server from fetching its tips from the internet.
    import core.views
    from django.http import JsonResponse
    core.views.heidi_tips = lambda request: JsonResponse({}, status=404)
    call_command('runserver', '--noreload', address)

def seed():
    call_command('migrate', verbosity=0)
    from organizations.models import Organization
    from projects.models import Project
    from tasks.models import Annotation, Task
    from users.models import User
    user = User.objects.create_user(email='office@example.com', password='office-pass-1')
    user.active_organization = Organization.create_organization(created_by=user, title='Office'); user.save()
    labels = ['Billing', 'Delivery', 'Returns', 'Spam', 'Other']
    config = '<View><Text name="text" value="$text"/><Choices name="topic" toName="text" choice="single">%s</Choices></View>' % ''.join('<Choice value="%s"/>' % label for label in labels)
    titles = ['Support emails', 'Support emails 2024', 'Product reviews', 'Chat transcripts', 'Survey answers', 'Survey answers archive', 'Call notes', 'Forum posts', 'Store feedback', 'Warranty claims']
    for place, title in enumerate(titles):
        project = Project.objects.create(title=title, description='Sort each message by its topic.', label_config=config, created_by=user, organization=user.active_organization)
        for number in range(20 + place):
            task = Task.objects.create(project=project, data={'text': 'Message %d about order %d' % (number + 1, 4100 + 7 * number)})
            if number < 4 + place * 7 % 13:
                result = [{'from_name': 'topic', 'to_name': 'text', 'type': 'choices', 'value': {'choices': [labels[number % 2]]}}]
                Annotation.objects.create(task=task, project=project, completed_by=user, result=result)

globals()[sys.argv[1]](*sys.argv[2:])
PY
# Seeding is slow, so its result is kept. A change to it needs a new number.
SEED=$VENV/seed-1.db
if [ ! -f "$SEED" ]; then
  "$VENV/bin/python" manage.py seed >/dev/null
  mv live.db "$SEED.$PORT"; mv "$SEED.$PORT" "$SEED"
fi
cp "$SEED" live.db; cp "$SEED" seed.db
serve "$VENV/bin/python" manage.py serve "127.0.0.1:$PORT"
