# Run the matchmaker's pods as this account.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pitwall-matchmaker
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pitwall-matchmaker
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pitwall-matchmaker
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pitwall-matchmaker}
subjects:
  - {kind: ServiceAccount, name: pitwall-matchmaker}
